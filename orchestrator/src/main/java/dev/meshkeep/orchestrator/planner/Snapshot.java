package dev.meshkeep.orchestrator.planner;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** The mesh with this many more workers, named {@code new-1} and so on, of the median capacity. */
    public Snapshot withMoreWorkers(int count) {
        if (count < 0 || count > MAX_WORKERS - workers.size()) {
            throw new IllegalArgumentException(
                    "cannot add %d workers: a mesh has 0 to %d".formatted(count, MAX_WORKERS));
        }
        double capacity = workers.stream()
                .mapToDouble(WorkerState::capacity)
                .sorted()
                .skip(workers.size() / 2)
                .findFirst()
                .orElse(1);
        Set<String> taken = workers.stream().map(WorkerState::id).collect(Collectors.toCollection(HashSet::new));
        containers.forEach(container -> taken.add(container.owner()));
        Stream<WorkerState> added = Stream.iterate(1, n -> n + 1)
                .map(n -> "new-" + n)
                .filter(id -> !taken.contains(id))
                .limit(count)
                .map(id -> new WorkerState(id, capacity, WorkerState.Mode.ACTIVE, true));
        return withWorkers(Stream.concat(workers.stream(), added).toList());
    }

    /** The mesh once this worker has begun to drain. */
    public Snapshot draining(String worker) {
        if (workers.stream().noneMatch(w -> w.id().equals(worker))) {
            throw new IllegalArgumentException("cannot drain " + worker + ": the mesh has no such worker");
        }
        return withWorkers(workers.stream()
                .map(w -> w.id().equals(worker) ? w.in(WorkerState.Mode.DRAINING) : w)
                .toList());
    }

    Snapshot withoutHolds() {
        return new Snapshot(workers, containers, bindings, List.of());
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
