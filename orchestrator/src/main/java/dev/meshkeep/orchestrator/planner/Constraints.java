package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts an allocation from the mesh as it is, with every item on one worker and holds and pins obeyed. */
final class Constraints {
    private Constraints() {}

    static Allocation apply(Mesh mesh, Items items) {
        Allocation allocation = new Allocation(mesh, items);
        openWorkers(allocation);
        // Backwards, so that each worker's list of items runs along the curve.
        for (int item = items.count - 1; item >= 0; item--) seat(allocation, item);
        return allocation;
    }

    /** Cordoned workers, and then draining ones, take orphans only if there is nobody else. */
    private static void openWorkers(Allocation allocation) {
        for (Mode mode : Mode.values()) {
            boolean any = false;
            for (int w = 0; w < allocation.workers; w++) {
                allocation.open[w] = allocation.mesh.is(w, mode);
                any |= allocation.open[w];
            }
            if (any) return;
        }
    }

    private static void seat(Allocation allocation, int item) {
        Mesh mesh = allocation.mesh;
        int stays = NONE;
        int pin = NONE;
        boolean scattered = false;
        int place = mesh.place[allocation.items.member(item, 0)];
        for (int m = 0; m < allocation.items.size(item); m++) {
            int c = allocation.items.member(item, m);
            if (mesh.stays(c) && (stays == NONE || mesh.is(stays, Mode.DRAINING))) stays = mesh.place[c];
            if (pin == NONE) pin = mesh.pin[c];
            scattered |= mesh.place[c] != place;
        }
        if (scattered) {
            place = gatheringPlace(allocation, item);
            allocation.why[item] = Kind.COHESION;
        }
        if (stays == NONE && pin != NONE) allocation.why[item] = Kind.PIN;
        allocation.fixed[item] = stays != NONE || pin != NONE;
        allocation.rehome(item, stays != NONE ? stays : pin != NONE ? pin : place);
    }

    /** The open worker that has most of the item's load already, or NONE. */
    private static int gatheringPlace(Allocation allocation, int item) {
        Map<Integer, Double> shares = new TreeMap<>();
        for (int c : allocation.items.members(item)) {
            int worker = allocation.mesh.place[c];
            if (worker == NONE || !allocation.open[worker]) continue;
            // The inside of a carrier goes to its carrier, never the reverse.
            boolean carried = allocation.mesh.container(allocation.mesh.containers[c].carrier()) != NONE;
            shares.merge(worker, carried ? 0 : allocation.mesh.load[c] + 1e-9, Double::sum);
        }
        return shares.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(NONE);
    }

    /** Takes up a rebalance where the budget interrupted it, so that it ends in the allocation that it set out for. */
    static void resume(Allocation allocation, List<Move> deferred) {
        Mesh mesh = allocation.mesh;
        for (Move move : deferred) {
            int container = mesh.container(move.container());
            int to = mesh.worker(move.to());
            if (container == NONE || to == NONE || !allocation.open[to]) continue;
            int item = allocation.items.itemOf[container];
            boolean untouched = allocation.at(item) != NONE && allocation.at(item) == mesh.worker(move.from());
            if (untouched && !allocation.fixed[item] && !mesh.is(allocation.at(item), Mode.DRAINING))
                allocation.move(item, to);
        }
    }
}
