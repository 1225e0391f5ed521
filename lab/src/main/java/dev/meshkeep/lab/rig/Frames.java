package dev.meshkeep.lab.rig;

import java.util.concurrent.locks.LockSupport;

/** Paces a game loop at 60 frames a second. A frame that is missed is not made up for. */
public final class Frames {
    public static final int PER_SECOND = 60;

    private static final long PERIOD_NANOS = 1_000_000_000L / PER_SECOND;
    private static final long MILLISECOND = 1_000_000;

    private long dueNanos = System.nanoTime();

    public void awaitNext() {
        awaitNext(PERIOD_NANOS, () -> {});
    }

    /** Does something about every millisecond while it waits. */
    public void awaitNext(Runnable meanwhile) {
        awaitNext(MILLISECOND, meanwhile);
    }

    private void awaitNext(long stepNanos, Runnable meanwhile) {
        dueNanos += PERIOD_NANOS;
        if (dueNanos - System.nanoTime() < 0) dueNanos = System.nanoTime();
        for (long left; (left = dueNanos - System.nanoTime()) > 0; meanwhile.run()) {
            LockSupport.parkNanos(Math.min(left, stepNanos));
        }
    }
}
