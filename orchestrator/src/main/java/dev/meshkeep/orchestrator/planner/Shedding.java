package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Takes load off the busiest worker, a patch at a time. It tries a patch for each neighbour that has room and a few for
 * the emptiest worker, and keeps the one that sheds weight at the lowest price in cuts and moves.
 */
final class Shedding {
    /** Seeds are looked for among this many of a worker's items, which keeps the whole pass linear. */
    private static final int MAX_LOOKS = 1024;

    private static final int MAX_NEIGHBOURS = 8;

    private record Donor(int worker, double utilization) {}

    private final Allocation allocation;
    private final double limit;
    private final Patch patch;
    private final LeastLoaded emptiest;
    private final int[] seedFor;
    private final double[] seedPrice;

    Shedding(Allocation allocation, double limit) {
        this.allocation = allocation;
        this.limit = limit;
        patch = new Patch(allocation);
        emptiest = new LeastLoaded(allocation);
        seedFor = Ints.filled(allocation.workers, NONE);
        seedPrice = new double[allocation.workers];
    }

    void run() {
        PriorityQueue<Donor> donors = new PriorityQueue<>(
                Comparator.comparingDouble(Donor::utilization).reversed().thenComparingInt(Donor::worker));
        for (int w = 0; w < allocation.workers; w++) donors.add(new Donor(w, allocation.utilization(w)));
        while (!donors.isEmpty()) {
            Donor donor = donors.remove();
            int w = donor.worker;
            if (allocation.utilization(w) <= limit) continue;
            boolean stale = allocation.utilization(w) < donor.utilization * (1 - 1e-9);
            if (stale || shed(w)) donors.add(new Donor(w, allocation.utilization(w)));
        }
    }

    private boolean isSurplus(int item) {
        return !allocation.fixed[item] && allocation.utilization(allocation.at(item)) > limit;
    }

    private boolean shed(int donor) {
        Ints trials = seeds(donor);
        int best = NONE;
        double lowest = Double.POSITIVE_INFINITY;
        for (int t = 0; t < trials.size(); t += 2) {
            int mark = allocation.mark();
            Patch.Result result = patch.grow(trials.get(t), trials.get(t + 1), limit, this::isSurplus);
            allocation.undoTo(mark);
            if (result.weight() > 0 && result.price() / result.weight() < lowest) {
                lowest = result.price() / result.weight();
                best = t;
            }
        }
        if (best == NONE) return false;
        patch.grow(trials.get(best), trials.get(best + 1), limit, this::isSurplus);
        emptiest.update(trials.get(best + 1));
        return true;
    }

    /** Pairs of an item and a worker to grow a patch from. */
    private Ints seeds(int donor) {
        emptiest.update(donor);
        int far = emptiest.with(limit * allocation.capacity[donor] / 4);
        Ints neighbours = new Ints();
        int heaviest = NONE;
        int loosest = NONE;
        double loosestPrice = Double.POSITIVE_INFINITY;
        int looks = 0;
        for (int item = allocation.firstOn(donor); item != NONE && looks < MAX_LOOKS; item = allocation.after(item)) {
            if (allocation.fixed[item]) continue;
            looks++;
            noteNeighbours(item, donor, neighbours);
            if (allocation.utilizationWith(far, item) > limit) continue;
            if (heaviest == NONE || allocation.weight(item) > allocation.weight(heaviest)) heaviest = item;
            double price = allocation.price(item, far) / allocation.weight(item);
            if (price < loosestPrice) {
                loosestPrice = price;
                loosest = item;
            }
        }
        Ints trials = new Ints();
        for (int n = 0; n < neighbours.size(); n++) {
            addTrial(trials, seedFor[neighbours.get(n)], neighbours.get(n));
            seedFor[neighbours.get(n)] = NONE;
        }
        addTrial(trials, loosest, far);
        if (heaviest != loosest) addTrial(trials, heaviest, far);
        return trials;
    }

    private void noteNeighbours(int item, int donor, Ints neighbours) {
        for (int edge = allocation.borders.first(item); edge < allocation.borders.end(item); edge++) {
            int worker = allocation.at(allocation.borders.across[edge]);
            if (worker == donor || !allocation.open[worker] || allocation.utilizationWith(worker, item) > limit)
                continue;
            if (seedFor[worker] == NONE && neighbours.size() == MAX_NEIGHBOURS) continue;
            double price = allocation.price(item, worker) / allocation.weight(item);
            if (seedFor[worker] == NONE) neighbours.add(worker);
            else if (price >= seedPrice[worker]) continue;
            seedFor[worker] = item;
            seedPrice[worker] = price;
        }
    }

    private static void addTrial(Ints trials, int item, int worker) {
        if (item == NONE) return;
        trials.add(item);
        trials.add(worker);
    }
}
