package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.orchestrator.mesh.MeshView;
import dev.meshkeep.orchestrator.mesh.MeshView.WorkerRow;
import dev.meshkeep.orchestrator.planner.ScaleDecision;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.server.state.ScaleVerdict;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The orchestrator's figures for Prometheus. An instance that is out of touch gives none, so nothing scales by them. */
final class MeshMetrics {
    private MeshMetrics() {}

    static void add(Metrics metrics, OrchestratorService service) {
        Supplier<MeshView> mesh = () -> {
            if (!service.isConnected()) throw new UnavailableException("no orchestrator leads");
            return service.read(orchestrator -> orchestrator.view(scope -> false, System.nanoTime()));
        };
        metrics.of(() -> service)
                .gauge("orchestrator.leading", "Whether this instance leads", one -> one.isLeading() ? 1 : 0);
        metrics.of(mesh)
                .gauge("workers", "Live workers", view -> (double)
                        view.workers().stream().filter(WorkerRow::alive).count())
                .gauge(
                        "scale.desired.workers",
                        "The number of workers that the autoscaler asks for",
                        view -> ScaleVerdict.of(view).desiredWorkers())
                .gauge(
                        "scale.replicas",
                        "That number, in a step that Kubernetes does not ignore",
                        view -> ScaleDecision.replicasFor(
                                ScaleVerdict.of(view).desiredWorkers(),
                                // While a worker drains, the autoscaler counts without it and asks for no change.
                                ScaleVerdict.of(view).action().equals(ScaleDecision.Action.NONE.label())
                                        ? ScaleVerdict.of(view).desiredWorkers()
                                        : (int) view.workers().stream()
                                                .filter(WorkerRow::alive)
                                                .count()))
                .gauge(
                        "scale.blocked",
                        "Whether another worker would not help an overloaded one",
                        view -> view.scale().blockedBy().isEmpty() ? 0 : 1)
                .gauge(
                        "scale.peak",
                        "The busiest worker's utilization",
                        view -> view.scale().peak())
                .gauge(
                        "scale.mean",
                        "The workers' mean utilization",
                        view -> view.scale().mean())
                .gauge(
                        "saturated",
                        "Items whose load no move can spread",
                        view -> view.assignment().saturated().size())
                .gauge(
                        "holds",
                        "Containers that are held",
                        view -> view.cohesion().holds().size())
                .gauge(
                        "moves.waiting",
                        "Moves that wait for the budget",
                        view -> view.assignment().waiting())
                .counter("moves", "Containers that this instance gave to another worker", view ->
                        (double) view.totals().moves())
                .counter("worker.deaths", "Workers that this instance declared dead", view ->
                        (double) view.totals().deaths())
                .counter("fences", "Fences that this instance completed", view ->
                        (double) view.totals().fences())
                .counter("recoveries", "Deaths after which every container was restored", view ->
                        (double) view.totals().recoveries())
                .counter(
                        "recovery.seconds",
                        "The time that those took, from the declaration",
                        view -> view.totals().recoverySeconds())
                .gauge(
                        "last.recovery.seconds",
                        "The time that the latest took",
                        view -> view.totals().lastRecoverySeconds())
                .counter("telemetry.nonsense", "Things in workers' telemetry that were ignored", view ->
                        (double) view.nonsense());
        metrics.<Map.Entry<String, Integer>>ofEach(
                        () -> {
                            Map<String, Integer> counts = mesh.get().containerStates();
                            return MeshView.CONTAINER_STATES.stream()
                                    .map(state -> Map.entry(state, counts.getOrDefault(state, 0)))
                                    .toList();
                        },
                        count -> Tags.of("state", count.getKey()))
                .gauge("containers", "Containers, by the state of their lease", Map.Entry::getValue);
        // With a series that is always there, since an alert on a metric that does not exist hides a typo.
        metrics.<String>ofEach(
                        () -> Stream.concat(
                                        Stream.of(""),
                                        mesh.get().parked().stream().map(MeshView.ParkedRow::container))
                                .toList(),
                        container -> Tags.of("container", container))
                .gauge(
                        "container.parked",
                        "1 for a container that has ended two workers, and gets no owner",
                        container -> container.isEmpty() ? 0 : 1);
        Supplier<List<WorkerRow>> alive =
                () -> mesh.get().workers().stream().filter(WorkerRow::alive).toList();
        metrics.ofEach(alive, worker -> Tags.of("worker", worker.id()))
                .gauge(
                        "worker.utilization",
                        "The share of its tick that a worker uses",
                        worker -> Objects.requireNonNullElse(worker.utilization(), Double.NaN))
                .gauge("worker.entities", "Entities alive on a worker", WorkerRow::entities)
                .gauge("worker.containers", "Containers leased to a worker", WorkerRow::containerCount)
                .gauge(
                        "worker.oldest.unsaved.seconds",
                        "The age of a worker's oldest change that is not durable",
                        WorkerRow::oldestDirtySeconds)
                .gauge(
                        "worker.heartbeat.age.seconds",
                        "The time since a worker was heard",
                        WorkerRow::heartbeatAgeSeconds);
    }
}
