package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts a layout from the mesh as it is, with every item on one worker and holds and pins obeyed. */
final class Constraints {
    private Constraints() {}

    static Allocation apply(Mesh mesh, Items items) {
        Allocation layout = new Allocation(mesh, items);
        openWorkers(layout);
        // Backwards, so that each worker's list of items runs along the curve.
        for (int item = items.count - 1; item >= 0; item--) seat(layout, item);
        return layout;
    }

    /** Cordoned workers, and then draining ones, take orphans only if there is nobody else. */
    private static void openWorkers(Allocation layout) {
        for (Mode mode : Mode.values()) {
            boolean any = false;
            for (int w = 0; w < layout.workers; w++) {
                layout.open[w] = layout.mesh.is(w, mode);
                any |= layout.open[w];
            }
            if (any) return;
        }
    }

    private static void seat(Allocation layout, int item) {
        Mesh mesh = layout.mesh;
        int stays = NONE;
        int pin = NONE;
        boolean scattered = false;
        int place = mesh.place[layout.items.member(item, 0)];
        for (int m = 0; m < layout.items.size(item); m++) {
            int c = layout.items.member(item, m);
            if (mesh.stays(c) && (stays == NONE || mesh.is(stays, Mode.DRAINING))) stays = mesh.place[c];
            if (pin == NONE) pin = mesh.pin[c];
            scattered |= mesh.place[c] != place;
        }
        if (scattered) {
            place = gatheringPlace(layout, item);
            layout.why[item] = Kind.COHESION;
        }
        if (stays == NONE && pin != NONE) layout.why[item] = Kind.PIN;
        layout.fixed[item] = stays != NONE || pin != NONE;
        layout.rehome(item, stays != NONE ? stays : pin != NONE ? pin : place);
    }

    /** The open worker that has most of the item's load already, or NONE. */
    private static int gatheringPlace(Allocation layout, int item) {
        Map<Integer, Double> shares = new TreeMap<>();
        for (int c : layout.items.members(item)) {
            int worker = layout.mesh.place[c];
            if (worker == NONE || !layout.open[worker]) continue;
            // The inside of a carrier goes to its carrier, never the reverse.
            boolean carried = layout.mesh.container(layout.mesh.containers[c].carrier()) != NONE;
            shares.merge(worker, carried ? 0 : layout.mesh.load[c] + 1e-9, Double::sum);
        }
        return shares.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(NONE);
    }

    /** Takes up a rebalance where the budget interrupted it, so that it ends in the layout that it set out for. */
    static void resume(Allocation layout, List<Move> deferred) {
        Mesh mesh = layout.mesh;
        for (Move move : deferred) {
            int container = mesh.container(move.container());
            int to = mesh.worker(move.to());
            if (container == NONE || to == NONE || !layout.open[to]) continue;
            int item = layout.items.itemOf[container];
            boolean untouched = layout.at(item) != NONE && layout.at(item) == mesh.worker(move.from());
            if (untouched && !layout.fixed[item] && !mesh.is(layout.at(item), Mode.DRAINING)) layout.move(item, to);
        }
    }
}
