package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.Matches;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Bounds the time, the memory and the share of the processor of one {@link Search}. */
final class SearchLimits {
    private static final Duration LONGEST = Duration.ofSeconds(40);
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);
    private static final int STEPS_PER_LOOK = 256;

    /** Scans of whole partitions take turns, so that on a large machine half the cores stay with the saves. */
    private static final Semaphore SCANS =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors() / 2), true);

    private final long deadlineNanos = System.nanoTime() + LONGEST.toNanos();
    private final long maxBytes;
    private final Runnable checkOpen;
    private int steps;

    /** @param checkOpen throws once the store wants to close, since it has to wait for the search */
    SearchLimits(long maxBytes, Runnable checkOpen) {
        this.maxBytes = maxBytes;
        this.checkOpen = checkOpen;
    }

    Matches newMatches(CompiledQuery query) {
        return new Matches(query, maxBytes);
    }

    void step() {
        if (++steps % STEPS_PER_LOOK == 0) check();
    }

    <T> T inTurn(Supplier<T> scan) {
        try {
            while (!SCANS.tryAcquire(LOOK_EVERY.toNanos(), TimeUnit.NANOSECONDS)) check();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the query was interrupted", e);
        }
        try {
            return scan.get();
        } finally {
            SCANS.release();
        }
    }

    private void check() {
        checkOpen.run();
        if (System.nanoTime() - deadlineNanos >= 0)
            throw new UnavailableException(
                    "the query was given up after %d s; run fewer at once, or index a field that it sorts or filters by"
                            .formatted(LONGEST.toSeconds()));
    }
}
