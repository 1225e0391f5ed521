package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The first pass: finds a worker for every item that has none or must leave its own, whether it fits or not. */
final class Placement {
    /** An item over this part of a worker's share is placed before the small ones, which can fill any gap. */
    private static final double LARGE = 0.25;

    private final Allocation allocation;
    private final PlannerSettings settings;

    Placement(Allocation allocation, PlannerSettings settings) {
        this.allocation = allocation;
        this.settings = settings;
    }

    void run() {
        int[][] lots = emptyDrainingWorkers();
        if (waiting().length == 0) return;
        Level level = Level.of(allocation);
        LeastLoaded emptiest = new LeastLoaded(allocation);
        for (int w = 0; w < lots.length; w++) handToSuccessor(w, lots[w], level, emptiest);
        double limit = level.fair() * settings.target();
        placeLarge(level, limit, emptiest);
        placeBesideNeighbours(limit, emptiest);
        placeInRuns(level.fair(), limit, emptiest);
    }

    private int[] waiting() {
        return IntStream.range(0, allocation.items.count)
                .filter(item -> allocation.at(item) == NONE)
                .toArray();
    }

    private int[][] emptyDrainingWorkers() {
        boolean anyActive = IntStream.range(0, allocation.workers).anyMatch(w -> allocation.mesh.is(w, Mode.ACTIVE));
        int[][] lots = new int[allocation.workers][];
        for (int w = 0; w < allocation.workers; w++) {
            lots[w] = anyActive && allocation.mesh.is(w, Mode.DRAINING) ? allocation.movableOn(w) : new int[0];
            for (int item : lots[w]) {
                allocation.why[item] = Kind.DRAIN;
                allocation.rehome(item, NONE);
            }
        }
        return lots;
    }

    /**
     * In a rolling deploy the successor takes everything. Crumbs dealt to the other old workers for a slightly better
     * balance would have to move again.
     */
    private void handToSuccessor(int leaving, int[] lot, Level level, LeastLoaded emptiest) {
        if (lot.length == 0) return;
        double weight = Arrays.stream(lot).mapToDouble(allocation::weight).sum();
        int heir = emptiest.with(weight);
        double after = (allocation.weightOn(heir) + weight) / allocation.capacity[heir];
        if (after > Math.max(level.fair() * settings.tolerance(), weight / allocation.capacity[leaving])) return;
        for (int item : lot) allocation.rehome(item, heir);
        emptiest.update(heir);
    }

    private void placeLarge(Level level, double limit, LeastLoaded emptiest) {
        double large = LARGE * level.fair() * allocation.capacity[emptiest.with(0)];
        int[] items = Arrays.stream(waiting())
                .filter(item -> allocation.weight(item) > large)
                .toArray();
        for (int item : LongestFirst.order(allocation, items)) {
            int neighbour = closestWithRoom(item, limit);
            emptiest.move(item, neighbour != NONE ? neighbour : emptiest.with(allocation.weight(item)));
        }
    }

    private void placeBesideNeighbours(double limit, LeastLoaded emptiest) {
        Patch patch = new Patch(allocation);
        for (int item : waiting()) {
            int worker = allocation.at(item) == NONE ? closestWithRoom(item, limit) : NONE;
            if (worker == NONE) continue;
            patch.grow(item, worker, limit, other -> allocation.at(other) == NONE);
            emptiest.update(worker);
        }
    }

    /** Deals the rest along the curve, filling the emptiest worker to its share and then the next. */
    private void placeInRuns(double fair, double limit, LeastLoaded emptiest) {
        int worker = NONE;
        for (int item : waiting()) {
            boolean full = worker == NONE
                    || allocation.utilizationWith(worker, item) > limit
                    || allocation.utilizationWith(worker, item) + allocation.utilization(worker) > 2 * fair;
            if (full) {
                emptiest.update(worker);
                worker = emptiest.with(allocation.weight(item));
            }
            allocation.move(item, worker);
        }
    }

    private int closestWithRoom(int item, double limit) {
        int best = NONE;
        double most = 0;
        for (int edge = allocation.borders.first(item); edge < allocation.borders.end(item); edge++) {
            int worker = allocation.at(allocation.borders.across[edge]);
            if (worker == NONE || worker == best || !allocation.open[worker]) continue;
            if (allocation.utilizationWith(worker, item) > limit) continue;
            double contact = allocation.contact(item, worker);
            if (contact > most) {
                most = contact;
                best = worker;
            }
        }
        return best;
    }
}
