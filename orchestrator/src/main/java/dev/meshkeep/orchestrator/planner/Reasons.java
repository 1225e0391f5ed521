package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import java.util.List;

/** Says why a container moves: the cause, the boundary that is cut, and the loads of both workers. */
final class Reasons {
    private final Allocation layout;
    private final Mesh mesh;
    private final String[] figures;

    Reasons(Allocation layout, List<Plan.Load> loads) {
        this.layout = layout;
        mesh = layout.mesh;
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
        String subject = layout.items.size(item) == 1 ? "it" : layout.items.label(item);
        return subject + " carries " + figure(layout.items.load[item]) + "; " + boundary(item);
    }

    String of(int container, Kind kind, String evidence) {
        int item = layout.items.itemOf[container];
        int from = mesh.owner[container];
        String owner = mesh.containers[container].owner();
        String cause = switch (kind) {
            case ORPHAN -> owner == null ? "orphan: it had no owner" : "orphan: " + owner + " is gone";
            case DRAIN -> "drain: " + owner + " is leaving";
            case COHESION -> "cohesion: it joins the containers that it is bound to";
            case PIN -> "pin: it is pinned there";
            case DEDICATED ->
                layout.fixed[item] ? "dedicated: it gets a worker to itself" : "dedicated: " + owner + " is reserved";
            case BALANCE -> "balance: evens out the load";
        };
        return cause + "; " + evidence + "; load " + (from == NONE ? "" : figures[from] + ", ")
                + figures[layout.at(item)];
    }

    /** The dearest border that the item's move leaves cut, or else one that was cut already. */
    private String boundary(int item) {
        Borders borders = layout.borders;
        int best = NONE;
        double highest = 0;
        for (int edge = borders.first(item); edge < borders.end(item); edge++) {
            if (layout.at(borders.across[edge]) == layout.at(item)) continue;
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
