package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;
import static dev.meshkeep.orchestrator.planner.Reasons.figure;

import dev.meshkeep.orchestrator.planner.Saturation.Cause;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Finds the load in a finished allocation that no move can spread, and the constraint that is to blame. */
final class Saturations {
    private static final double HOT = 0.7 - 1e-9;

    final List<Saturation> rows = new ArrayList<>();
    final List<Plan.Oversize> oversize = new ArrayList<>();

    private final Allocation allocation;
    private final Mesh mesh;
    private final Items items;

    Saturations(Allocation allocation, List<Plan.Load> loads) {
        this.allocation = allocation;
        mesh = allocation.mesh;
        items = allocation.items;
        double peak = loads.stream().mapToDouble(Plan.Load::after).max().orElse(0);
        for (int w = 0; w < allocation.workers; w++) {
            if (loads.get(w).after() >= HOT) inspect(w, loads.get(w).after() >= peak - 1e-9);
        }
        rows.sort(Comparator.comparingDouble(row -> -row.utilization()));
        oversize.sort(Comparator.comparingDouble(row -> -row.utilization()));
    }

    private void inspect(int worker, boolean busiest) {
        double capacity = allocation.capacity[worker];
        boolean reported = false;
        double held = 0;
        int heaviestHeld = NONE;
        for (int item = allocation.firstOn(worker); item != NONE; item = allocation.after(item)) {
            double utilization = items.load[item] / capacity;
            boolean tooBig = utilization > 1 + 1e-9;
            if (tooBig || (busiest && utilization >= HOT)) {
                Saturation row = row(item, utilization, cause(item));
                rows.add(row);
                reported = true;
                if (tooBig && items.size(item) > 1) {
                    oversize.add(new Plan.Oversize(
                            items.label(item), items.load[item], capacity, row.containers(), row.reason()));
                }
            }
            if (holdSeconds(item) > 0) {
                held += utilization;
                if (heaviestHeld == NONE || items.load[item] > items.load[heaviestHeld]) heaviestHeld = item;
            }
        }
        // Several held items can pin a worker down together, though none is hot alone.
        if (busiest && !reported && held >= HOT)
            rows.add(row(heaviestHeld, items.load[heaviestHeld] / capacity, Cause.HELD));
    }

    private Cause cause(int item) {
        if (items.size(item) > 1) return items.isAffinityGroup(item) ? Cause.AFFINITY_GROUP : Cause.COHESION_GROUP;
        if (Dedication.isWanted(allocation, item)) return Cause.DEDICATED;
        return holdSeconds(item) > 0 ? Cause.HELD : Cause.NO_BOUNDARY;
    }

    private double holdSeconds(int item) {
        double longest = 0;
        for (int m = 0; m < items.size(item); m++) longest = Math.max(longest, mesh.holdSeconds[items.member(item, m)]);
        return longest;
    }

    private Saturation row(int item, double utilization, Cause cause) {
        int[] members = items.members(item);
        int heaviest = members[0];
        for (int c : members) heaviest = mesh.load[c] > mesh.load[heaviest] ? c : heaviest;
        ContainerState container = mesh.containers[heaviest];
        String worker = mesh.workers[allocation.at(item)].id();
        String share = figure(utilization) + " of a tick on " + worker;
        String reason = switch (cause) {
            case AFFINITY_GROUP, COHESION_GROUP ->
                "%s binds %s containers that take %s%s; make the group smaller, or use bigger workers"
                        .formatted(
                                items.label(item),
                                members.length,
                                share,
                                utilization > 1 + 1e-9 ? ": too big for a worker, and kept whole" : "");
            case DEDICATED ->
                "%s is dedicated and takes %s, so more workers cannot help it; divide it, or use a bigger worker"
                        .formatted(container.id(), share);
            case HELD ->
                "%s takes %s and is held for another %s s, so it cannot move until then"
                        .formatted(container.id(), share, (long) Math.ceil(holdSeconds(item)));
            case NO_BOUNDARY ->
                "%s takes %s and has no boundary inside it to cut along; divide it into several containers"
                        .formatted(container.id(), share);
        };
        List<String> ids = Arrays.stream(members)
                .mapToObj(c -> mesh.containers[c].id())
                .sorted()
                .toList();
        return new Saturation(container.id(), container.scope(), worker, utilization, cause, reason, ids);
    }
}
