package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.BitSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/**
 * Shifts cuts off hinted seams. For each two workers that meet at one, it trades items back and forth, through worse
 * layouts if need be, and keeps the cheapest balanced allocation on the way (the Fiduccia-Mattheyses method).
 */
final class Seams {
    private static final int MAX_TRADES = 24;
    private static final long MAX_STEPS = 500_000;
    private static final double EPSILON = 1e-6;

    private final Allocation allocation;
    private final double limit;
    private final IntPredicate movable;
    private final BitSet traded = new BitSet();
    private long steps;

    Seams(Allocation allocation, double limit, IntPredicate movable) {
        this.allocation = allocation;
        this.limit = limit;
        this.movable = movable;
    }

    void avoid() {
        Borders borders = allocation.borders;
        Set<Integer> pairs = new TreeSet<>();
        for (int edge = 0; edge < borders.price.length; edge++) {
            if (borders.price[edge] == 1) continue;
            int item = allocation.items.itemOf[borders.near[edge]];
            int a = allocation.at(item);
            int b = allocation.at(borders.across[edge]);
            if (a != b && allocation.open[a] && allocation.open[b] && movable.test(item))
                pairs.add(a * allocation.workers + b);
        }
        for (int pair : pairs) {
            boolean saved = true;
            while (saved) saved = trade(pair / allocation.workers, pair % allocation.workers);
        }
    }

    /** Starts with a move from {@code a} to {@code b}. Returns whether it found something cheaper. */
    private boolean trade(int a, int b) {
        double limitA = Math.max(limit, allocation.utilization(a));
        double limitB = Math.max(limit, allocation.utilization(b));
        int best = allocation.mark();
        double lowest = 0;
        double price = 0;
        traded.clear();
        for (int trade = 0; trade < MAX_TRADES && steps < MAX_STEPS; trade++) {
            boolean back = allocation.utilization(b) > limitB;
            int to = back ? a : b;
            int item = cheapest(back ? b : a, to);
            if (item == NONE) break;
            price += allocation.price(item, to);
            allocation.move(item, to);
            traded.set(item);
            if (price < lowest - EPSILON
                    && allocation.utilization(a) <= limitA
                    && allocation.utilization(b) <= limitB) {
                lowest = price;
                best = allocation.mark();
            }
        }
        allocation.undoTo(best);
        return lowest < 0;
    }

    private int cheapest(int from, int to) {
        int best = NONE;
        double lowest = Double.POSITIVE_INFINITY;
        for (int item = allocation.firstOn(from); item != NONE; item = allocation.after(item), steps++) {
            if (traded.get(item) || !movable.test(item)) continue;
            double price = allocation.price(item, to);
            if (price < lowest) {
                lowest = price;
                best = item;
            }
        }
        return best;
    }
}
