package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.link.Network;

/** The time that one poll may take. Each stage gets a few steps whatever the others used, so none starves. */
public final class Budget {
    private static final int STEPS_PER_LOOK = 8;

    private final Network clock;
    private final long deadlineNanos;
    private int steps;

    public Budget(Network clock, long deadlineNanos) {
        this.clock = clock;
        this.deadlineNanos = deadlineNanos;
    }

    public Budget forNextStage() {
        steps = 0;
        return this;
    }

    public boolean allowsStep() {
        if (steps < STEPS_PER_LOOK) {
            steps++;
            return true;
        }
        if (clock.nanoTime() - deadlineNanos >= 0) return false;
        steps = 1;
        return true;
    }
}
