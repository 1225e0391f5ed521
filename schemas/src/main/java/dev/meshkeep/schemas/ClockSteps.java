package dev.meshkeep.schemas;

/**
 * Notices that the system's clock was set back. Kafka's clients time their heartbeats, polls and searches for a new
 * leader by it, and would do none of these until it has caught up, so whoever owns one then replaces it. For one thread.
 */
public final class ClockSteps {
    /** A smaller step delays nothing for long enough to matter. */
    private static final long LEAST_STEP_MS = 1_000;

    private long highestOffsetMs = Long.MIN_VALUE / 2;

    public ClockSteps() {
        wentBack();
    }

    /** True once for each step. */
    public boolean wentBack() {
        long beforeMs = System.nanoTime() / 1_000_000;
        long wallMs = System.currentTimeMillis();
        // The thread may pause between the readings, so the offset of the two clocks is known only within bounds.
        long leastOffsetMs = wallMs - System.nanoTime() / 1_000_000;
        boolean wentBack = wallMs - beforeMs < highestOffsetMs - LEAST_STEP_MS;
        highestOffsetMs = wentBack ? leastOffsetMs : Math.max(highestOffsetMs, leastOffsetMs);
        return wentBack;
    }
}
