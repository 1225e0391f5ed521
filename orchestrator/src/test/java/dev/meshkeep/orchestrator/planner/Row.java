package dev.meshkeep.orchestrator.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Builds snapshots of containers c0, c1, ... of 64 m that stand in a row. */
final class Row {
    static final Planner PLANNER = new Planner(PlannerSettings.DEFAULTS);

    private final List<WorkerState> workers = new ArrayList<>();
    private final List<ContainerState> containers = new ArrayList<>();
    private final List<Binding> bindings = new ArrayList<>();
    private final List<Hold> holds = new ArrayList<>();

    static Row of(String... workers) {
        Row row = new Row();
        Arrays.stream(workers).map(WorkerState::of).forEach(row::worker);
        return row;
    }

    Row worker(WorkerState worker) {
        workers.add(worker);
        return this;
    }

    /** Adds one container per utilization. */
    Row on(String owner, double... utilizations) {
        for (double utilization : utilizations) {
            int i = containers.size();
            containers.add(ContainerState.of("c" + i, "", new Box(32 + 64 * i, 0, 32, 64, 64, 64), Hint.NONE)
                    .withOwner(owner)
                    .withUtilization(utilization));
        }
        return this;
    }

    Row times(int count, String owner, double utilization) {
        for (int i = 0; i < count; i++) on(owner, utilization);
        return this;
    }

    Row change(int container, UnaryOperator<ContainerState> change) {
        containers.set(container, change.apply(containers.get(container)));
        return this;
    }

    Row hint(String hint, int... containers) {
        for (int container : containers) change(container, c -> c.withHint(Hint.parse(hint)));
        return this;
    }

    Row bind(Binding binding) {
        bindings.add(binding);
        return this;
    }

    Row group(String... containers) {
        return bind(Binding.cohesion(7 + bindings.size(), List.of(containers)));
    }

    Row hold(String container) {
        holds.add(new Hold(container, 5));
        return this;
    }

    Snapshot snapshot() {
        return new Snapshot(workers, containers, bindings, holds);
    }

    Plan plan() {
        return PLANNER.plan(snapshot());
    }

    /** Each container's owner after all of the first plan's moves. */
    Map<String, String> owners() {
        Plan plan = plan();
        return owners(snapshot().after(plan.moves()).after(plan.deferred()));
    }

    static Map<String, String> owners(Snapshot snapshot) {
        Map<String, String> owners = new TreeMap<>();
        snapshot.containers().forEach(c -> owners.put(c.id(), c.owner()));
        return owners;
    }
}
