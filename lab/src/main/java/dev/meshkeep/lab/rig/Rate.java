package dev.meshkeep.lab.rig;

/** Spreads work evenly over frames. It makes up for a slow frame, and not for a long pause. */
public final class Rate {
    private static final long MAX_CATCH_UP_NANOS = 250_000_000;

    private long lastNanos = System.nanoTime();
    private double owed;

    /** Runs the action as often as is due since the last call. */
    public void run(double perSecond, Runnable action) {
        long nowNanos = System.nanoTime();
        owed += perSecond * Math.min(nowNanos - lastNanos, MAX_CATCH_UP_NANOS) / 1e9;
        lastNanos = nowNanos;
        for (; owed >= 1; owed--) action.run();
    }
}
