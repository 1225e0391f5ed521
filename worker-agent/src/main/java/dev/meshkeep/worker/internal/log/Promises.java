package dev.meshkeep.worker.internal.log;

import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.Promise;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The results that the game awaits from one incarnation. They fail if it ends first. */
public final class Promises {
    private final FrameClock clock;
    private final Outbox outbox;
    private final Callbacks callbacks;
    private final Set<Promise<?>> unsettled = new LinkedHashSet<>();

    public Promises(FrameClock clock, Outbox outbox, Callbacks callbacks) {
        this.clock = clock;
        this.outbox = outbox;
        this.callbacks = callbacks;
    }

    public <T> Promise<T> open(String what) {
        Promise<T> promise = new Promise<>(callbacks, what);
        unsettled.add(promise);
        promise.whenSettled(() -> unsettled.remove(promise));
        return promise;
    }

    /** Sends what an operation wrote, and promises its verdict. */
    public Promise<Saved> confirm(String what) {
        Promise<Saved> promise = open(what);
        long startNanos = clock.exactNanos();
        outbox.sendThen(() -> promise.succeed(savedSince(startNanos)));
        return promise;
    }

    public Saved savedSince(long startNanos) {
        return new Saved(Duration.ofNanos(clock.exactNanos() - startNanos));
    }

    public int count() {
        return unsettled.size();
    }

    public void interruptAll(String why) {
        List.copyOf(unsettled)
                .forEach(promise -> promise.fail(MeshException.Kind.INTERRUPTED, "has no verdict: " + why, null));
    }
}
