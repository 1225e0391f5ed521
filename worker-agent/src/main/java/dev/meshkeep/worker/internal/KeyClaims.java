package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.layout.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Claims by key that wait for their record. Any arrival of the key ends the wait, by whatever path it comes. */
final class KeyClaims {
    private static final class Wait {
        final KeyRequest request;
        final List<Promise<Object>> promises = new ArrayList<>();
        long sequence;

        Wait(KeyRequest request) {
            this.request = request;
        }
    }

    private final Life life;
    private final Map<String, Wait> waits = new HashMap<>();

    KeyClaims(Life life) {
        this.life = life;
    }

    @SuppressWarnings("ReferenceEquality") // Entities are told apart by identity.
    Promise<Object> claim(String key, KeyRequest request) {
        Tracked here = life.roster.withKey(key);
        Wait wait = stillWanted(key);
        Layout other = here != null ? here.layout : wait != null ? wait.request.layout() : request.layout();
        if (!other.name().equals(request.layout().name())) {
            throw new IllegalArgumentException("%s is a %s, not a %s"
                    .formatted(key, other.name(), request.layout().name()));
        }
        Object present = here != null ? here.object : wait != null ? wait.request.onto() : request.onto();
        if (request.onto() != null && request.onto() != present) {
            throw new IllegalArgumentException(key + " is here already, or on its way, as another object");
        }
        if (here != null && request.place() != null) life.placement.move(here, request.place());

        Promise<Object> promise = life.promise("the claim of " + key);
        if (here != null) {
            promise.succeed(here.object);
            return promise;
        }
        Wait joined = waits.computeIfAbsent(key, unused -> new Wait(request));
        joined.promises.add(promise);
        promise.whenSettled(() -> withdraw(key, joined));
        if (wait == null) askAgain(key);
        return promise;
    }

    @Nullable
    KeyRequest requestFor(String key) {
        Wait wait = waits.isEmpty() ? null : stillWanted(key);
        return wait == null ? null : wait.request;
    }

    void askAgain(String key) {
        Wait wait = waits.get(key);
        if (wait != null) wait.sequence = life.outbox.add(key, new ClaimKey(wait.request.ifNew() == null));
    }

    void reserved(Reserved reserved, long sequence) {
        String key = reserved.getKey();
        Wait wait = stillWanted(key);
        // The answer to a claim that was cancelled since: the cancellation has returned this reservation.
        if (wait == null || wait.sequence != sequence) return;
        Supplier<?> ifNew = wait.request.ifNew();
        if (ifNew == null) {
            failAll(wait, Kind.NO_RECORD, "found no record", null);
            return;
        }
        try {
            arrived(life.arrivals.create(key, reserved.getEpoch(), wait.request, ifNew.get()));
        } catch (RuntimeException e) {
            failAll(wait, Kind.FAILED, "could not create it: " + e.getMessage(), e);
        }
    }

    void arrived(Tracked entity) {
        Wait wait = waits.isEmpty() ? null : waits.remove(entity.key);
        if (wait != null) wait.promises.forEach(promise -> promise.succeed(entity.object));
    }

    void unreadable(String key, Exception why) {
        Wait wait = waits.get(key);
        if (wait != null) failAll(wait, Kind.UNREADABLE, "could not use the record: " + why.getMessage(), why);
    }

    /** A claim onto a pawn ends when the pawn does. */
    private @Nullable Wait stillWanted(String key) {
        Wait wait = waits.get(key);
        Tracked pawn = wait == null ? null : wait.request.ontoSpawned();
        if (wait == null || pawn == null || !pawn.gone) return wait;
        failAll(wait, Kind.CANCELLED, "was withdrawn, because its pawn left this worker", null);
        return null;
    }

    private static void failAll(Wait wait, Kind kind, String why, @Nullable Exception cause) {
        wait.promises.forEach(promise -> promise.fail(kind, why, cause));
    }

    private void withdraw(String key, Wait wait) {
        if (wait.promises.stream().allMatch(Promise::isDone) && waits.remove(key, wait)) {
            life.outbox.add(key, new CancelClaimKey());
        }
    }
}
