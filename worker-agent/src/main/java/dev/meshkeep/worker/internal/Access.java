package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Leads a game's call to the current incarnation, if the call may be made now and from this thread. */
record Access(Surroundings around, Membership membership) {
    private static final Roster EMPTY = new Roster();

    /** For a call that only looks. Null while the worker is no member. */
    @Nullable
    Life current() {
        around.guard().checkThread();
        return membership.life();
    }

    Roster roster() {
        Life life = current();
        return life == null ? EMPTY : life.roster;
    }

    Life member() {
        around.guard().check();
        Life life = membership.life();
        if (life == null) {
            String state = membership.isStopped() ? " has left the mesh" : " is joining the mesh";
            throw new MeshException(Kind.NOT_JOINED, around.settings().id() + state);
        }
        return life;
    }

    Life writer() {
        Life life = member();
        life.requireRoom();
        return life;
    }

    /** How an entity left, if the game could not have known so when it set up the code that runs now. */
    @Nullable
    Departure lostInRace(Object entity) {
        boolean couldKnow = !around.guard().isPolling() && !around.announcer().isLeaving(entity);
        return couldKnow || roster().of(entity) != null
                ? null
                : around.announcer().lossOf(entity);
    }

    /** The failure of a write that needs an entity which was lost in a race, if it does. */
    Optional<Pending<Saved>> refusal(String what, Collection<?> entities) {
        around.guard().check();
        for (Object entity : entities) {
            Departure loss = lostInRace(entity);
            if (loss != null) {
                String why = "changed nothing, because %s has left this worker (%s)".formatted(loss.key(), loss.kind());
                return Optional.of(Promise.failed(around.callbacks(), what, Kind.NOT_HELD, why));
            }
        }
        return Optional.empty();
    }

    Pending<Saved> write(String what, Object entity, BiConsumer<Life, Tracked> operation) {
        Optional<Pending<Saved>> refusal = refusal("the " + what, List.of(entity));
        if (refusal.isPresent()) return refusal.get();
        Life life = writer();
        Tracked held = life.roster.require(entity);
        operation.accept(life, held);
        return life.confirm("the " + what + " of " + held.key);
    }

    @SuppressWarnings("unchecked") // The request's layout is that of an EntityType<T>.
    <T> Promise<T> claim(String key, KeyRequest request) {
        Limits.checkKey("key", key);
        around.settings().layouts().require(request.layout());
        Object onto = request.onto();
        if (onto != null) request.layout().coverage().check(onto);
        return (Promise<T>) ask(life -> {
            // A place that will never do is refused now, and not when the record comes.
            life.placement.resolve(request.placeIfNew(), key, request.layout(), request.ontoSpawned() == null);
            return life.keyClaims.claim(key, request);
        });
    }

    /** A request that is not about something held. A login may come at any time, so trouble is its result. */
    <T> Promise<T> ask(Function<Life, Promise<T>> request) {
        try {
            Life life = writer();
            Promise<T> promise = request.apply(life);
            life.outbox.send();
            return promise;
        } catch (MeshException e) {
            return Promise.failed(around.callbacks(), "the request", e.kind(), "was not sent: " + e.getMessage());
        }
    }
}
