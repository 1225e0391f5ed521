package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.function.IntPredicate;

/** Straightens borders: gives single items to a neighbour, or back to their own worker, where that saves and they fit. */
final class Smoothing {
    private static final double EPSILON = 1e-6;

    private Smoothing() {}

    /** Moves at most {@code allowance} containers that would otherwise stay. Ends because every move lowers the allocation's price. */
    static void run(Allocation allocation, double limit, IntPredicate movable, int allowance) {
        int maxStrays = allocation.strays() + allowance;
        Borders borders = allocation.borders;
        Ints pending = new Ints();
        for (int item = allocation.items.count - 1; item >= 0; item--) pending.add(item);
        while (pending.size() > 0) {
            int item = pending.removeLast();
            if (!movable.test(item)) continue;
            if (allocation.at(item) == allocation.home[item]
                    && allocation.strays() + allocation.items.size(item) > maxStrays) continue;
            int worker = cheapest(allocation, item, limit);
            if (worker == NONE) continue;
            allocation.move(item, worker);
            for (int edge = borders.first(item); edge < borders.end(item); edge++) pending.add(borders.across[edge]);
        }
    }

    private static int cheapest(Allocation allocation, int item, double limit) {
        Borders borders = allocation.borders;
        int best = NONE;
        double lowest = -EPSILON;
        for (int edge = borders.first(item); edge <= borders.end(item); edge++) {
            int worker = edge < borders.end(item) ? allocation.at(borders.across[edge]) : allocation.home[item];
            if (worker == NONE || worker == allocation.at(item) || worker == best || !allocation.open[worker]) continue;
            if (allocation.utilizationWith(worker, item) > limit || !allocation.open[allocation.at(item)]) continue;
            double price = allocation.price(item, worker);
            if (price < lowest) {
                lowest = price;
                best = worker;
            }
        }
        return best;
    }
}
