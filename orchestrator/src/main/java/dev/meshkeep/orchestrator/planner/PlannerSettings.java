package dev.meshkeep.orchestrator.planner;

/**
 * How calm the planner is.
 *
 * @param tolerance a rebalance starts when a worker carries more than this many times its fair share
 * @param target and brings workers down to this many times their share; the gap is the hysteresis
 * @param minGain where large items put the target out of reach, a running mesh is rebalanced only if that takes this
 *     fraction off an overloaded worker
 * @param maxMovesInFlight containers on the move in the whole mesh; orphans and drains never wait for it
 * @param maxMovesPerWorker containers on the move to or from one worker
 */
public record PlannerSettings(
        double tolerance, double target, double minGain, int maxMovesInFlight, int maxMovesPerWorker) {
    public static final PlannerSettings DEFAULTS = new PlannerSettings(1.10, 1.04, 0.10, 256, 16);

    public PlannerSettings {
        if (!(target >= 1 && target <= tolerance && tolerance <= 100)) {
            throw new IllegalArgumentException("the planner needs 1 <= target <= tolerance <= 100");
        }
        if (!(minGain >= 0 && minGain < 1)) {
            throw new IllegalArgumentException("the planner's least gain must be from 0 to under 1");
        }
        if (maxMovesInFlight < 1 || maxMovesPerWorker < 1) {
            throw new IllegalArgumentException("the planner's budgets of moves must be at least 1");
        }
    }

    public PlannerSettings withBudget(int maxMovesInFlight, int maxMovesPerWorker) {
        return new PlannerSettings(tolerance, target, minGain, maxMovesInFlight, maxMovesPerWorker);
    }
}
