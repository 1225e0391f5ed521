package dev.meshkeep.orchestrator.planner;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whether the mesh should have more or fewer workers.
 *
 * @param desiredWorkers how many it should have, draining ones aside
 * @param peak the busiest worker's utilization
 * @param retire the worker to drain, when shrinking
 * @param blocked what keeps more workers from helping a mesh that is too busy
 * @param trend the autoscaler's only memory, to be passed to its next call
 */
public record ScaleDecision(
        Action action,
        int desiredWorkers,
        double peak,
        double mean,
        String reason,
        @Nullable String retire,
        @Nullable Saturation blocked,
        Trend trend) {

    /**
     * The figure for KEDA or an HPA to follow. Kubernetes ignores one that is within a tenth of what runs, so from ten
     * workers on a step of one would never be taken.
     */
    public static int replicasFor(int desiredWorkers, int running) {
        int leastStep = running / 10 + 1;
        if (desiredWorkers > running) return Math.max(desiredWorkers, running + leastStep);
        return desiredWorkers < running ? Math.min(desiredWorkers, running - leastStep) : running;
    }

    /** What to do. A blocked mesh is {@code NONE}. */
    public enum Action {
        GROW,
        SHRINK,
        NONE;

        /** The name in JSON and metrics. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Since when a mesh of this many workers has been asking for this action. */
    public record Trend(Action towards, int workers, long sinceNanos) {
        /** For the first call. */
        public static final Trend NONE = new Trend(Action.NONE, 0, 0);
    }
}
