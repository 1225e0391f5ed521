package dev.meshkeep.worker.kafka;

/**
 * Spaces out a busy worker's writes. The broker pays mostly by the write, and left to themselves they would be as many and as small
 * as it can take. A worker with an ordinary load never waits.
 */
final class WritePacer {
    private static final double ORDINARY_PER_SECOND = 8_000;
    private static final double GAP_NANOS_PER_EXCESS = 1_500;
    private static final double MEMORY_SECONDS = 0.2;
    private static final long MAX_GAP_NANOS = 10_000_000;
    private static final long LOOK_EVERY_NANOS = 2_000_000;
    private static final long IDLE_AFTER_NANOS = 1_000_000_000;

    private double requestsPerSecond;
    private long wroteNanos;
    private long turnNanos;

    WritePacer(long nowNanos) {
        wroteNanos = nowNanos;
        turnNanos = nowNanos;
    }

    void wrote(int requests, long nowNanos) {
        double kept = Math.exp((wroteNanos - nowNanos) / 1e9 / MEMORY_SECONDS);
        requestsPerSecond = requestsPerSecond * kept + requests / MEMORY_SECONDS;
        wroteNanos = nowNanos;
    }

    /** Says how long a turn of writing should wait to begin. The wait for an intent counts towards the next turn's gap. */
    long takeTurn(long nowNanos) {
        long gapNanos = (long) ((requestsPerSecond - ORDINARY_PER_SECOND) * GAP_NANOS_PER_EXCESS);
        long waitNanos = Math.max(0, turnNanos + Math.min(gapNanos, MAX_GAP_NANOS) - nowNanos);
        turnNanos = nowNanos + waitNanos;
        return waitNanos;
    }

    /** How long to sleep before looking for routine saves, which nobody announces. A frame's are found soon after its end. */
    long sleepNanos(long nowNanos) {
        long quietNanos = nowNanos - wroteNanos;
        return quietNanos > IDLE_AFTER_NANOS ? MAX_GAP_NANOS : Math.max(LOOK_EVERY_NANOS, MAX_GAP_NANOS - quietNanos);
    }
}
