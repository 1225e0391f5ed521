package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.sidecar.protocol.DepartureKind;
import dev.meshkeep.sidecar.protocol.Move;
import dev.meshkeep.sidecar.protocol.PoseTaken;
import dev.meshkeep.sidecar.protocol.Reject;
import dev.meshkeep.sidecar.protocol.Removal;
import dev.meshkeep.sidecar.protocol.Remove;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.protocol.Spawn;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.util.function.Supplier;

/** The commands with which a game changes its entities. */
record Writes(Worker worker, RemoteGame.Core core, Calls calls, Mirrors mirrors, Mutations mutations) {
    void update(long call, Update update) {
        Mirror mirror = mirrors.find(update.getEntity());
        if (mirror != null) {
            Mirror.Checked content = mirror.check(update.getContent());
            mirrors.take(mirror, content);
            if (content.values() == null && update.getContent().getName() == null) {
                worker.dirtyPose(mirror);
            } else {
                worker.dirty(mirror);
            }
        }
        calls.done(call, null);
    }

    void spawn(long call, Spawn spawn) {
        Mirror mirror = mutations.introduce(spawn);
        orElse(() -> mirrors.left(mirror, DepartureKind.REJECTED), () -> {
            calls.requireFree(call);
            if (spawn.getReservation() != 0)
                throw new IllegalArgumentException("a reserved key is spawned only in an atomic save");
            worker.spawn(mirror.type.core, mirror, mirrors.resolve(spawn.getPlace()));
        });
        mirror.givenName = null;
        calls.doneOnceStored(call);
    }

    void saveNow(long call, SaveNow save) {
        Mirror mirror = mirrors.take(save.getEntity(), save.getContent());
        // The game will not send this change again, so a later checkpoint must find it.
        orElse(() -> worker.dirty(mirror), () -> calls.confirm(call, () -> worker.saveNow(mirror, save.getReason())));
    }

    void together(long call, Together together) {
        Mutations.Mutation mutation = mutations.prepare(together.getMembers(), together.getEffects());
        orElse(
                mutation::undo,
                () -> calls.confirm(
                        call, () -> worker.together(together.getId(), mutation.members(), mutation::applyTo)));
        mutation.keep();
    }

    void move(long call, Move move) {
        Mirror mirror = mirrors.take(move.getEntity(), move.getContent());
        worker.dirty(mirror);
        var place = mirrors.resolve(move.getPlace());
        String scope = worker.placeOf(mirror).scope();
        // It was set down meanwhile, and the game is about to take that pose in place of this one.
        boolean overtakes = mirror.posesOnTheWay > 0;
        if (overtakes) mirror.takeMotion(move.getContent());
        try {
            worker.move(mirror, place);
        } finally {
            mirrors.tellMove(mirror, scope, overtakes);
        }
        calls.done(call, null);
    }

    void remove(long call, Remove remove) {
        Mirror mirror = mirrors.take(remove.getEntity(), remove.getContent());
        worker.dirty(mirror);
        Supplier<Pending<Saved>> removal = () -> switch (remove.getHow()) {
            case DESTROY -> worker.destroy(mirror);
            case RELEASE -> worker.release(mirror);
            case STOW -> worker.stow(mirror);
            case FORGET -> worker.forget(mirror);
        };
        if (remove.getHow() == Removal.FORGET) {
            String[] key = {""};
            calls.answer(call, removal, saved -> key[0]);
            key[0] = worker.keyOf(mirror);
        } else {
            mirrors.drop(mirror);
            orElse(() -> mirrors.putBack(mirror), () -> calls.confirm(call, removal));
        }
    }

    void reject(Reject reject) {
        Mirror mirror = mirrors.find(reject.getEntity());
        if (mirror == null) return;
        mirrors.drop(mirror);
        core.reject(mirror, "the game could not take it: " + Limits.fitText(reject.getWhy()));
    }

    void poseTaken(PoseTaken taken) {
        Mirror mirror = mirrors.find(taken.getEntity());
        if (mirror != null && mirror.posesOnTheWay > 0) mirror.posesOnTheWay--;
    }

    private static void orElse(Runnable undo, Runnable write) {
        try {
            write.run();
        } catch (IllegalArgumentException | MeshException refused) {
            undo.run();
            throw refused;
        }
    }
}
