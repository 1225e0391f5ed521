package dev.meshkeep.orchestrator.planner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The mesh at one moment. Ids are unique; the order of the lists has no effect on a plan. */
public record Snapshot(
        List<WorkerState> workers, List<ContainerState> containers, List<Binding> bindings, List<Hold> holds) {
    public static final int MAX_WORKERS = 10_000;
    public static final int MAX_CONTAINERS = 1_000_000;

    public Snapshot {
        if (workers.size() > MAX_WORKERS || containers.size() > MAX_CONTAINERS) {
            throw new IllegalArgumentException(
                    "a mesh has at most %d workers and %d containers".formatted(MAX_WORKERS, MAX_CONTAINERS));
        }
        workers = List.copyOf(workers);
        containers = List.copyOf(containers);
        bindings = List.copyOf(bindings);
        holds = List.copyOf(holds);
    }

    public Snapshot withWorkers(List<WorkerState> workers) {
        return new Snapshot(workers, containers, bindings, holds);
    }

    public Snapshot withContainers(List<ContainerState> containers) {
        return new Snapshot(workers, containers, bindings, holds);
    }

    /** The mesh once these moves have finished. */
    public Snapshot after(List<Move> moves) {
        Map<String, String> targets = new HashMap<>();
        moves.forEach(move -> targets.put(move.container(), move.to()));
        return withContainers(containers.stream()
                .map(c -> targets.containsKey(c.id()) ? c.withOwner(targets.get(c.id())) : c)
                .toList());
    }
}
