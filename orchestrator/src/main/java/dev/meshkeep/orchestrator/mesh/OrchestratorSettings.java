package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Autoscaler;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import dev.meshkeep.orchestrator.planner.Snapshot;
import java.time.Duration;

/**
 * How a mesh is run.
 *
 * @param partitions the mesh's partition count, which workers are told
 * @param maxStateBytes the largest state that its topics take, which workers are told
 * @param workerTimeout the silence after which a worker is declared dead
 * @param drainTimeout how long a worker may fail to empty a container while the store keeps up
 * @param idleTimeout how long a container that nobody wants stays leased
 * @param minWorkers the fewest workers that the autoscaler asks for
 * @param maxWorkers the most
 * @param scalePatience how long the load must stay high or low before it asks for a change
 */
public record OrchestratorSettings(
        int partitions,
        int maxStateBytes,
        Duration workerTimeout,
        Duration drainTimeout,
        Duration idleTimeout,
        int minWorkers,
        int maxWorkers,
        Duration scalePatience,
        PlannerSettings planner) {

    public OrchestratorSettings {
        check("worker timeout", workerTimeout, Duration.ofSeconds(1));
        check("drain timeout", drainTimeout, Duration.ofSeconds(1));
        check("idle timeout", idleTimeout, Duration.ZERO);
    }

    /** The defaults: timeouts of 3 s for a worker, 10 s for a drain and 30 s for an idle container. */
    public static OrchestratorSettings of(int partitions, int maxStateBytes) {
        return new OrchestratorSettings(
                partitions,
                maxStateBytes,
                Duration.ofSeconds(3),
                Duration.ofSeconds(10),
                Duration.ofSeconds(30),
                1,
                Snapshot.MAX_WORKERS,
                Autoscaler.DEFAULT_PATIENCE,
                PlannerSettings.DEFAULTS);
    }

    public OrchestratorSettings withWorkerTimeout(Duration timeout) {
        return new OrchestratorSettings(
                partitions,
                maxStateBytes,
                timeout,
                drainTimeout,
                idleTimeout,
                minWorkers,
                maxWorkers,
                scalePatience,
                planner);
    }

    public OrchestratorSettings withIdleTimeout(Duration timeout) {
        return new OrchestratorSettings(
                partitions,
                maxStateBytes,
                workerTimeout,
                drainTimeout,
                timeout,
                minWorkers,
                maxWorkers,
                scalePatience,
                planner);
    }

    public OrchestratorSettings withWorkers(int least, int most) {
        return new OrchestratorSettings(
                partitions,
                maxStateBytes,
                workerTimeout,
                drainTimeout,
                idleTimeout,
                least,
                most,
                scalePatience,
                planner);
    }

    private static void check(String what, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(
                    "the %s must be from %d s to one day".formatted(what, least.toSeconds()));
        }
    }
}
