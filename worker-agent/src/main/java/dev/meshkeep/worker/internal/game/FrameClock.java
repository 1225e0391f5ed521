package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.link.Network;

/** The time of the current poll, so that thousands of entities cost one reading of the clock. */
public final class FrameClock {
    private final Network source;
    private long nowNanos;

    public FrameClock(Network source) {
        this.source = source;
        nowNanos = source.nanoTime();
    }

    public void beginFrame(long startNanos) {
        nowNanos = startNanos;
    }

    /** The start of the current or last poll. */
    public long nowNanos() {
        return nowNanos;
    }

    public long exactNanos() {
        return source.nanoTime();
    }
}
