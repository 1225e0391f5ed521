package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Claims by key that wait for their record. Any arrival of the key ends the wait, by whatever path it comes. */
public final class KeyWaits {
    private static final class Wait {
        final KeyRequest request;
        final List<Promise<Object>> promises = new ArrayList<>();
        long sequence;

        Wait(KeyRequest request) {
            this.request = request;
        }
    }

    private final Outbox outbox;
    private final Map<String, Wait> waits = new HashMap<>();

    public KeyWaits(Outbox outbox) {
        this.outbox = outbox;
    }

    /** Joins the wait for a key, or begins it. */
    public void join(String key, KeyRequest request, Promise<Object> promise) {
        boolean isFirst = !waits.containsKey(key);
        Wait wait = waits.computeIfAbsent(key, unused -> new Wait(request));
        wait.promises.add(promise);
        promise.whenSettled(() -> withdraw(key, wait));
        if (isFirst) askAgain(key);
    }

    /** Null if nobody waits for the key. A claim onto a pawn ends when the pawn does. */
    @Nullable
    KeyRequest requestFor(String key) {
        Wait wait = waits.isEmpty() ? null : waits.get(key);
        if (wait == null) return null;
        HeldEntity pawn = wait.request.ontoSpawned();
        if (pawn == null || !pawn.isGone()) return wait.request;
        fail(key, Kind.CANCELLED, "was withdrawn, because its pawn left this worker", null);
        return null;
    }

    boolean has(String key) {
        return waits.containsKey(key);
    }

    /** Whether a request is that of the present wait, and not of one that was cancelled since. */
    boolean wasAskedBy(String key, long sequence) {
        Wait wait = waits.get(key);
        return wait != null && wait.sequence == sequence;
    }

    void askAgain(String key) {
        Wait wait = waits.get(key);
        if (wait != null) wait.sequence = outbox.add(key, new ClaimKey(wait.request.ifNew() == null, 0L, 0L));
    }

    /** Ends the wait for a key. Returns what settles its claims, given what the game's {@code onArrive} threw, or null. */
    Consumer<@Nullable Throwable> arrived(HeldEntity entity) {
        Wait wait = waits.isEmpty() ? null : waits.remove(entity.key);
        return thrown -> {
            if (wait == null) return;
            if (thrown != null) fail(wait, Kind.FAILED, "failed, because onArrive threw " + thrown, thrown);
            wait.promises.forEach(promise -> promise.succeed(entity.object));
        };
    }

    public void unreadable(String key, Exception why) {
        fail(key, Kind.UNREADABLE, "could not use the record: " + why.getMessage(), why);
    }

    public void fail(String key, Kind kind, String why, @Nullable Throwable cause) {
        Wait wait = waits.get(key);
        if (wait != null) fail(wait, kind, why, cause);
    }

    private static void fail(Wait wait, Kind kind, String why, @Nullable Throwable cause) {
        wait.promises.forEach(promise -> promise.fail(kind, why, cause));
    }

    private void withdraw(String key, Wait wait) {
        if (wait.promises.stream().allMatch(Promise::isDone) && waits.remove(key, wait)) {
            outbox.add(key, new CancelClaimKey());
        }
    }
}
