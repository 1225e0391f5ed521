package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.function.IntPredicate;

/** Straightens borders: gives single items to a neighbour, or back to their own worker, where that saves and they fit. */
final class Smoothing {
    private static final double EPSILON = 1e-6;

    private Smoothing() {}

    /** Moves at most {@code allowance} containers that would otherwise stay. Ends because every move lowers the layout's price. */
    static void run(Allocation layout, double limit, IntPredicate movable, int allowance) {
        int maxStrays = layout.strays() + allowance;
        Borders borders = layout.borders;
        Ints pending = new Ints();
        for (int item = layout.items.count - 1; item >= 0; item--) pending.add(item);
        while (pending.size() > 0) {
            int item = pending.removeLast();
            if (!movable.test(item)) continue;
            if (layout.at(item) == layout.home[item] && layout.strays() + layout.items.size(item) > maxStrays) continue;
            int worker = cheapest(layout, item, limit);
            if (worker == NONE) continue;
            layout.move(item, worker);
            for (int edge = borders.first(item); edge < borders.end(item); edge++) pending.add(borders.across[edge]);
        }
    }

    private static int cheapest(Allocation layout, int item, double limit) {
        Borders borders = layout.borders;
        int best = NONE;
        double lowest = -EPSILON;
        for (int edge = borders.first(item); edge <= borders.end(item); edge++) {
            int worker = edge < borders.end(item) ? layout.at(borders.across[edge]) : layout.home[item];
            if (worker == NONE || worker == layout.at(item) || worker == best || !layout.open[worker]) continue;
            if (layout.utilizationWith(worker, item) > limit || !layout.open[layout.at(item)]) continue;
            double price = layout.price(item, worker);
            if (price < lowest) {
                lowest = price;
                best = worker;
            }
        }
        return best;
    }
}
