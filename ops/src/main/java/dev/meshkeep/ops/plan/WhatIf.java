package dev.meshkeep.ops.plan;

import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code meshkeep plan}.
 *
 * @param undrained draining workers that keep containers
 * @param unassigned empty unless the mesh has no worker
 */
record WhatIf(
        Map<String, String> assignment,
        List<Moved> moves,
        List<Saturated> saturated,
        List<Plan.Oversize> unsplittable,
        List<Worker> workers,
        List<String> undrained,
        List<String> unassigned) {
    private static final int MAX_ROWS = 50;

    record Moved(String container, @Nullable String from, String to, String reason) {}

    record Saturated(
            String container,
            String cause,
            double utilization,
            List<String> containers,
            String reason,
            String scope,
            String worker) {}

    record Worker(String id, int containers, double before, double after) {}

    static WhatIf of(Snapshot snapshot, Plan plan) {
        Set<String> live = plan.workers().stream().map(Plan.Load::worker).collect(Collectors.toSet());
        Map<String, String> assignment = new LinkedHashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (ContainerState container : snapshot.after(plan.moves()).containers()) {
            String worker = live.contains(container.movingTo()) ? container.movingTo() : container.owner();
            if (worker == null || !live.contains(worker)) continue;
            assignment.put(container.id(), worker);
            counts.merge(worker, 1, Integer::sum);
        }
        return new WhatIf(
                assignment,
                plan.moves().stream()
                        .map(m -> new Moved(m.container(), m.from(), m.to(), m.reason()))
                        .toList(),
                plan.saturated().stream()
                        .map(s -> new Saturated(
                                s.container(),
                                s.cause().label(),
                                round(s.utilization()),
                                s.containers(),
                                s.reason(),
                                s.scope(),
                                s.worker()))
                        .toList(),
                plan.oversize(),
                plan.workers().stream()
                        .map(w -> new Worker(
                                w.worker(), counts.getOrDefault(w.worker(), 0), round(w.before()), round(w.after())))
                        .toList(),
                snapshot.workers().stream()
                        .filter(w -> w.mode() == WorkerState.Mode.DRAINING && counts.containsKey(w.id()))
                        .map(WorkerState::id)
                        .toList(),
                snapshot.containers().stream()
                        .map(ContainerState::id)
                        .filter(id -> !assignment.containsKey(id))
                        .toList());
    }

    /** Sums of decimals would otherwise print as 0.30000000000000004. */
    private static double round(double value) {
        return Math.rint(value * 1e9) / 1e9;
    }

    void print(PrintWriter out) {
        Table loads = new Table("WORKER", "CONTAINERS", "LOAD NOW", "LOAD AFTER");
        workers.forEach(w -> loads.row(w.id, w.containers, figure(w.before), figure(w.after)));
        loads.print(out);
        out.println();
        if (moves.isEmpty()) {
            out.println("No moves.");
        } else {
            Table table = new Table("CONTAINER", "FROM", "TO", "REASON");
            moves.stream()
                    .limit(MAX_ROWS)
                    .forEach(m -> table.row(m.container, Objects.requireNonNullElse(m.from, "-"), m.to, m.reason));
            table.print(out);
            if (moves.size() > MAX_ROWS)
                out.printf("... and %s more; --json lists them all.%n", moves.size() - MAX_ROWS);
        }
        saturated.forEach(row -> out.println("Saturated (" + row.cause + "): " + Table.printable(row.reason)));
        undrained.forEach(worker -> out.println(
                worker + " cannot finish draining: what it keeps is held, or no other worker can take it."));
        if (!unassigned.isEmpty()) out.println("There is no worker. Containers left unassigned: " + unassigned.size());
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
