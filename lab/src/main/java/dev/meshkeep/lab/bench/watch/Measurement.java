package dev.meshkeep.lab.bench.watch;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The stretch of time whose saves count, and how many callbacks they should cause. Safe on any thread. */
final class Measurement {
    final LongAdder saves = new LongAdder();
    final LongAdder expectedCallbacks = new LongAdder();

    private final AtomicIntegerArray watchersByContainer;
    private final long lengthNanos;
    private volatile @Nullable Long startNanos;

    Measurement(int containers, Duration length) {
        watchersByContainer = new AtomicIntegerArray(containers);
        lengthNanos = length.toNanos();
    }

    void addWatcher(int container) {
        watchersByContainer.incrementAndGet(container);
    }

    /** It begins a little later, so that every thread agrees on which saves it covers. */
    void beginIn(Duration delay) {
        startNanos = System.nanoTime() + delay.toNanos();
    }

    boolean covers(long nanos) {
        Long start = startNanos;
        return start != null && nanos - start >= 0 && nanos - start < lengthNanos;
    }

    void countSave(long nanos, int container) {
        if (!covers(nanos)) return;
        saves.increment();
        expectedCallbacks.add(watchersByContainer.get(container));
    }
}
