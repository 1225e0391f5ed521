package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import java.util.List;

/** Says why a container moves: the cause, the boundary that is cut, and the loads of both workers. */
final class Reasons {
    private final Allocation allocation;
    private final Mesh mesh;
    private final String[] figures;

    Reasons(Allocation allocation, List<Plan.Load> loads) {
        this.allocation = allocation;
        mesh = allocation.mesh;
        figures = loads.stream()
                .map(load -> load.worker() + " " + figure(load.before()) + " -> " + figure(load.after()))
                .toArray(String[]::new);
    }

    /** Two decimals, or four for what would read as zero. String.format would take longer than the planning. */
    static String figure(double value) {
        long scale = value > 0 && value < 0.01 ? 10_000 : 100;
        long scaled = Math.round(value * (double) scale);
        return scaled / scale + "." + Long.toString(scale + scaled % scale).substring(1);
    }

    /** The part of the reason that all of an item's containers share. */
    String evidence(int item) {
        String subject = allocation.items.size(item) == 1 ? "it" : allocation.items.label(item);
        return subject + " carries " + figure(allocation.items.load[item]) + "; " + boundary(item);
    }

    String of(int container, Kind kind, String evidence) {
        int item = allocation.items.itemOf[container];
        int from = mesh.owner[container];
        String owner = mesh.containers[container].owner();
        String cause = switch (kind) {
            case ORPHAN -> owner == null ? "orphan: it had no owner" : "orphan: " + owner + " is gone";
            case DRAIN -> "drain: " + owner + " is leaving";
            case COHESION -> "cohesion: it joins the containers that it is bound to";
            case PIN -> "pin: it is pinned there";
            case DEDICATED ->
                allocation.fixed[item]
                        ? "dedicated: it gets a worker to itself"
                        : "dedicated: " + owner + " is reserved";
            case BALANCE -> "balance: evens out the load";
        };
        return cause + "; " + evidence + "; load " + (from == NONE ? "" : figures[from] + ", ")
                + figures[allocation.at(item)];
    }

    /** The dearest border that the item's move leaves cut, or else one that was cut already. */
    private String boundary(int item) {
        Borders borders = allocation.borders;
        int best = NONE;
        double highest = 0;
        for (int edge = borders.first(item); edge < borders.end(item); edge++) {
            if (allocation.at(borders.across[edge]) == allocation.at(item)) continue;
            boolean fresh = mesh.place[borders.near[edge]] == mesh.place[borders.far[edge]];
            double rank = borders.price[edge] + (fresh ? 100 : 0);
            if (rank > highest) {
                highest = rank;
                best = edge;
            }
        }
        if (best == NONE) {
            return borders.first(item) == borders.end(item)
                    ? "no boundary cut, as it has no neighbours"
                    : "no boundary cut, as its neighbours are on the same worker";
        }
        double seam = Borders.seam(mesh, borders.near[best], borders.far[best]);
        return "cut at the boundary " + mesh.containers[borders.near[best]].id() + " | "
                + mesh.containers[borders.far[best]].id() + (seam == 0 ? "" : " (seam " + figure(seam) + ")");
    }
}
