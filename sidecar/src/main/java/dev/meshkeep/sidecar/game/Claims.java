package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.Bind;
import dev.meshkeep.sidecar.protocol.Claim;
import dev.meshkeep.sidecar.protocol.ClaimAll;
import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.sidecar.protocol.Entities;
import dev.meshkeep.sidecar.protocol.Reserve;
import dev.meshkeep.sidecar.protocol.Unstow;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.EntityKey;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.Worker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The commands that ask for keys. */
final class Claims {
    private final Worker worker;
    private final RemoteGame.Core core;
    private final Declarations declarations;
    private final Calls calls;
    private final Mirrors mirrors;
    private final Recalls recalls;
    private final Map<Long, ReservedKey> reservations = new HashMap<>();

    Claims(
            Worker worker,
            RemoteGame.Core core,
            Declarations declarations,
            Calls calls,
            Mirrors mirrors,
            Recalls recalls) {
        this.worker = worker;
        this.core = core;
        this.declarations = declarations;
        this.calls = calls;
        this.mirrors = mirrors;
        this.recalls = recalls;
    }

    void claim(long call, Claim claim) {
        GameType type = declarations.type(claim.getType());
        awaitOne(call, () -> {
            Mirror object = objectOf(call, type, claim.getIfNew(), claim.getOnto() ? claim.getPawn() : 0);
            if (!claim.getOnto())
                return worker.claim(type.core, claim.getKey(), () -> object, mirrors.resolve(claim.getPlaceIfNew()));
            object.keepsPose = claim.getKeepPose() && claim.getPawn() == 0;
            return worker.claimOnto(type.core, claim.getKey(), object, claim.getKeepPose());
        });
    }

    void unstow(long call, Unstow unstow) {
        GameType type = declarations.type(unstow.getType());
        awaitOne(call, () -> {
            Mirror here = (Mirror) worker.find(unstow.getKey()).orElse(null);
            String scope = here == null ? "" : worker.placeOf(here).scope();
            Pending<Mirror> claim = worker.unstow(type.core, unstow.getKey(), mirrors.resolve(unstow.getPlace()));
            if (here != null) mirrors.tellMove(here, scope, false);
            return claim;
        });
    }

    void bind(long call, Bind bind) {
        GameType type = declarations.type(bind.getType());
        awaitOne(
                call,
                () -> worker.bind(
                        type.core,
                        bind.getSceneId(),
                        objectOf(
                                call,
                                type,
                                bind.getIfNew(),
                                mirrors.find(bind.getBound()) == null ? 0 : bind.getBound()),
                        Containers.require(worker, bind.getContainer())));
    }

    void claimAll(long call, ClaimAll claim) {
        List<EntityKey<Mirror>> keys = claim.getKeys().stream()
                .map(key -> new EntityKey<>(declarations.type(key.getType()).core, key.getKey()))
                .toList();
        await(call, () -> worker.<Mirror>claimAll(keys), all -> all);
    }

    void reserve(long call, Reserve reserve) {
        if (call == 0) throw Hangup.violation("a Reserve needs a call");
        calls.await(call, () -> worker.reserve(reserve.getKey()), key -> {
            reservations.put(call, key);
            calls.open(call, () -> core.end(requireNonNull(reservations.remove(call))));
            calls.done(call, null);
        });
    }

    ReservedKey reservation(long call) {
        ReservedKey key = reservations.get(call);
        if (key == null) throw new IllegalArgumentException("the call %d has no key reserved".formatted(call));
        return key;
    }

    private Mirror objectOf(long call, GameType type, Content content, long entity) {
        if (entity != 0) {
            Mirror mirror = mirrors.take(entity, content);
            worker.dirty(mirror);
            if (!mirror.type.equals(type))
                throw new IllegalArgumentException("%s is no %s".formatted(worker.keyOf(mirror), type.core));
            return mirror;
        }
        Mirror mirror = type.mirrorOf(content);
        mirror.id = call;
        return mirror;
    }

    private void awaitOne(long call, Supplier<Pending<Mirror>> claim) {
        await(call, claim, List::of);
    }

    /** An entity that the core still holds may be one that the game has been asked to give up. Then the claim is made again. */
    private <T> void await(long call, Supplier<Pending<T>> claim, Function<T, List<Mirror>> entities) {
        calls.await(call, claim, result -> {
            List<Mirror> claimed = entities.apply(result);
            if (claimed.stream().anyMatch(mirror -> recalls.defer(mirror, () -> repeat(call, claim, entities)))) {
                if (call != 0)
                    calls.open(
                            call,
                            () -> calls.fail(
                                    call, new MeshException(MeshException.Kind.CANCELLED, "the claim was cancelled")));
            } else {
                calls.done(
                        call,
                        new Entities(claimed.stream().map(mirror -> mirror.id).toList()));
            }
        });
    }

    private <T> void repeat(long call, Supplier<Pending<T>> claim, Function<T, List<Mirror>> entities) {
        try {
            if (call == 0 || calls.forget(call)) await(call, claim, entities);
        } catch (IllegalArgumentException | MeshException refused) {
            calls.fail(call, refused);
        }
    }
}
