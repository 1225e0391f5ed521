package dev.meshkeep.worker.internal;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.layout.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Claims by key that wait for their record. Any arrival of the key ends the wait, by whatever path it comes.
 *
 * <p>A holder gives an entity up only to a claim that was still wanted after the holder's own. The store sees to that
 * for a claim that got the entity from it. One that found the entity here has the others repeat a challenge first.
 */
final class KeyClaims {
    private static final long CHALLENGE_DUE = Long.MAX_VALUE;

    /** So that a game which claims a key in every frame cannot keep it from the others for ever. */
    private static final long CHALLENGE_EVERY_NANOS = 2_000_000_000L;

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
            if (here.challenge == 0 || life.nowNanos - here.challengedNanos >= CHALLENGE_EVERY_NANOS)
                here.challenge = CHALLENGE_DUE;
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
        if (wait != null) wait.sequence = life.outbox.add(key, new ClaimKey(wait.request.ifNew() == null, 0L, 0L));
    }

    /** Another worker holds the key. It is left to that one unless this build could use the record. */
    void contested(Contested contested) {
        Grant held = contested.getHeld();
        Wait wait = stillWanted(held.getKey());
        if (wait == null) return;
        try {
            life.arrivals.checkUsable(held, wait.request);
            life.outbox.add(
                    held.getKey(),
                    new ClaimKey(wait.request.ifNew() == null, held.getEpoch(), contested.getChallenge()));
        } catch (IllegalArgumentException e) {
            unreadable(held.getKey(), e);
        }
    }

    /** Whether a request to release an entity is to be obeyed. If not, those who wait for it are asked again. */
    boolean yields(Tracked entity, ReleaseWanted wanted) {
        showIfUnreadable(entity, wanted.getClaimant());
        if (wanted.getChallenge() >= entity.challenge) return true;
        long sequence = life.outbox.add(entity.key, new ClaimKey(true, 0L, 0L));
        entity.challenge = Math.min(entity.challenge, sequence);
        entity.challengedNanos = life.nowNanos;
        return false;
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
            life.arrivals.create(key, reserved.getEpoch(), wait.request, ifNew.get());
        } catch (Throwable e) {
            failAll(
                    wait,
                    Kind.FAILED,
                    "could not create it: " + (e instanceof IllegalArgumentException ? e.getMessage() : e),
                    e);
        }
    }

    /** Ends the wait for a key. Returns what settles its claims, given what the game's {@code onArrive} threw, or null. */
    Consumer<@Nullable Throwable> arrived(Tracked entity) {
        Wait wait = waits.isEmpty() ? null : waits.remove(entity.key);
        return thrown -> {
            if (wait == null) return;
            if (thrown != null) failAll(wait, Kind.FAILED, "failed, because onArrive threw " + thrown, thrown);
            wait.promises.forEach(promise -> promise.succeed(entity.object));
        };
    }

    void unreadable(String key, Exception why) {
        Wait wait = waits.get(key);
        if (wait != null) failAll(wait, Kind.UNREADABLE, "could not use the record: " + why.getMessage(), why);
    }

    /** The claimant has judged the record, which may be in an older form than the entity would leave in. */
    private void showIfUnreadable(Tracked entity, long claimant) {
        if (claimant == 0 || entity.shownTo == claimant) return;
        Member member = life.directory.member(claimant);
        Entity content = requireNonNull(life.saves.captureOrLastGood(entity));
        if (member != null && life.builds.obstacle(member, content).isEmpty()) return;
        entity.shownTo = claimant;
        entity.challenge = CHALLENGE_DUE;
        life.saves.write(entity, content, "", null);
    }

    /** A claim onto a pawn ends when the pawn does. */
    private @Nullable Wait stillWanted(String key) {
        Wait wait = waits.get(key);
        Tracked pawn = wait == null ? null : wait.request.ontoSpawned();
        if (wait == null || pawn == null || !pawn.gone) return wait;
        failAll(wait, Kind.CANCELLED, "was withdrawn, because its pawn left this worker", null);
        return null;
    }

    private static void failAll(Wait wait, Kind kind, String why, @Nullable Throwable cause) {
        wait.promises.forEach(promise -> promise.fail(kind, why, cause));
    }

    private void withdraw(String key, Wait wait) {
        if (wait.promises.stream().allMatch(Promise::isDone) && waits.remove(key, wait)) {
            life.outbox.add(key, new CancelClaimKey());
        }
    }
}
