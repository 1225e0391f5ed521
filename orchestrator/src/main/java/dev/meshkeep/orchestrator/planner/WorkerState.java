package dev.meshkeep.orchestrator.planner;

/**
 * A live worker.
 *
 * @param capacity how much it can simulate in one tick, where a standard worker has 1
 * @param measured false while it is too new to have a load figure: it takes orphans and drained containers, and is left
 *     out of rebalancing
 */
public record WorkerState(String id, double capacity, Mode mode, boolean measured) {
    public static final double MIN_CAPACITY = 1e-3;
    public static final double MAX_CAPACITY = 1e6;

    /** Whether a worker takes containers. */
    public enum Mode {
        ACTIVE,
        /** Keeps what it has and takes nothing new. */
        CORDONED,
        /** Gives up everything. */
        DRAINING
    }

    public WorkerState {
        if (!(capacity >= MIN_CAPACITY && capacity <= MAX_CAPACITY)) {
            throw new IllegalArgumentException("capacity must be from 0.001 to 1000000");
        }
    }

    /** An active, measured worker of capacity 1. */
    public static WorkerState of(String id) {
        return new WorkerState(id, 1, Mode.ACTIVE, true);
    }

    public WorkerState in(Mode mode) {
        return new WorkerState(id, capacity, mode, measured);
    }
}
