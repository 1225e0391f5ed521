package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.link.Network;

/** The time that one poll may take. Each stage gets a few steps whatever the others used, so none starves. */
final class Budget {
    private static final int STEPS_PER_LOOK = 8;

    private final Network clock;
    private final long deadlineNanos;
    private int steps;

    Budget(Network clock, long deadlineNanos) {
        this.clock = clock;
        this.deadlineNanos = deadlineNanos;
    }

    Budget forNextStage() {
        steps = 0;
        return this;
    }

    boolean allowsStep() {
        if (steps < STEPS_PER_LOOK) {
            steps++;
            return true;
        }
        if (clock.nanoTime() - deadlineNanos >= 0) return false;
        steps = 1;
        return true;
    }
}
