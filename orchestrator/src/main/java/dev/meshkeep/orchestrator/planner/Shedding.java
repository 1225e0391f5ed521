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

    private final Allocation layout;
    private final double limit;
    private final Patch patch;
    private final LeastLoaded emptiest;
    private final int[] seedFor;
    private final double[] seedPrice;

    Shedding(Allocation layout, double limit) {
        this.layout = layout;
        this.limit = limit;
        patch = new Patch(layout);
        emptiest = new LeastLoaded(layout);
        seedFor = Ints.filled(layout.workers, NONE);
        seedPrice = new double[layout.workers];
    }

    void run() {
        PriorityQueue<Donor> donors = new PriorityQueue<>(
                Comparator.comparingDouble(Donor::utilization).reversed().thenComparingInt(Donor::worker));
        for (int w = 0; w < layout.workers; w++) donors.add(new Donor(w, layout.utilization(w)));
        while (!donors.isEmpty()) {
            Donor donor = donors.remove();
            int w = donor.worker;
            if (layout.utilization(w) <= limit) continue;
            boolean stale = layout.utilization(w) < donor.utilization * (1 - 1e-9);
            if (stale || shed(w)) donors.add(new Donor(w, layout.utilization(w)));
        }
    }

    private boolean isSurplus(int item) {
        return !layout.fixed[item] && layout.utilization(layout.at(item)) > limit;
    }

    private boolean shed(int donor) {
        Ints trials = seeds(donor);
        int best = NONE;
        double lowest = Double.POSITIVE_INFINITY;
        for (int t = 0; t < trials.size(); t += 2) {
            int mark = layout.mark();
            Patch.Result result = patch.grow(trials.get(t), trials.get(t + 1), limit, this::isSurplus);
            layout.undoTo(mark);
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
        int far = emptiest.with(limit * layout.capacity[donor] / 4);
        Ints neighbours = new Ints();
        int heaviest = NONE;
        int loosest = NONE;
        double loosestPrice = Double.POSITIVE_INFINITY;
        int looks = 0;
        for (int item = layout.firstOn(donor); item != NONE && looks < MAX_LOOKS; item = layout.after(item)) {
            if (layout.fixed[item]) continue;
            looks++;
            noteNeighbours(item, donor, neighbours);
            if (layout.utilizationWith(far, item) > limit) continue;
            if (heaviest == NONE || layout.weight(item) > layout.weight(heaviest)) heaviest = item;
            double price = layout.price(item, far) / layout.weight(item);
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
        for (int edge = layout.borders.first(item); edge < layout.borders.end(item); edge++) {
            int worker = layout.at(layout.borders.across[edge]);
            if (worker == donor || !layout.open[worker] || layout.utilizationWith(worker, item) > limit) continue;
            if (seedFor[worker] == NONE && neighbours.size() == MAX_NEIGHBOURS) continue;
            double price = layout.price(item, worker) / layout.weight(item);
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
