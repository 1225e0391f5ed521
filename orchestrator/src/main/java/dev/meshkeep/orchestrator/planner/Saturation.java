package dev.meshkeep.orchestrator.planner;

import java.util.List;
import java.util.Locale;

/**
 * Load that no move can spread.
 *
 * @param container the heaviest of {@code containers}, which are dealt as one
 * @param utilization of all the containers together, as a share of the worker's tick
 */
public record Saturation(
        String container,
        String scope,
        String worker,
        double utilization,
        Cause cause,
        String reason,
        List<String> containers) {
    /** The constraint in the way. */
    public enum Cause {
        AFFINITY_GROUP,
        COHESION_GROUP,
        DEDICATED,
        HELD,
        NO_BOUNDARY;

        /** The name in JSON and metrics, such as {@code no-boundary}. */
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
