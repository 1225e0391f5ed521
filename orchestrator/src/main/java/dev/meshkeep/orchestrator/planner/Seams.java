package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.BitSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/**
 * Shifts cuts off hinted seams. For each two workers that meet at one, it trades items back and forth, through worse
 * layouts if need be, and keeps the cheapest balanced layout on the way (the Fiduccia-Mattheyses method).
 */
final class Seams {
    private static final int MAX_TRADES = 24;
    private static final long MAX_STEPS = 500_000;
    private static final double EPSILON = 1e-6;

    private final Allocation layout;
    private final double limit;
    private final IntPredicate movable;
    private final BitSet traded = new BitSet();
    private long steps;

    Seams(Allocation layout, double limit, IntPredicate movable) {
        this.layout = layout;
        this.limit = limit;
        this.movable = movable;
    }

    void avoid() {
        Borders borders = layout.borders;
        Set<Integer> pairs = new TreeSet<>();
        for (int edge = 0; edge < borders.price.length; edge++) {
            if (borders.price[edge] == 1) continue;
            int item = layout.items.itemOf[borders.near[edge]];
            int a = layout.at(item);
            int b = layout.at(borders.across[edge]);
            if (a != b && layout.open[a] && layout.open[b] && movable.test(item)) pairs.add(a * layout.workers + b);
        }
        for (int pair : pairs) {
            boolean saved = true;
            while (saved) saved = trade(pair / layout.workers, pair % layout.workers);
        }
    }

    /** Starts with a move from {@code a} to {@code b}. Returns whether it found something cheaper. */
    private boolean trade(int a, int b) {
        double limitA = Math.max(limit, layout.utilization(a));
        double limitB = Math.max(limit, layout.utilization(b));
        int best = layout.mark();
        double lowest = 0;
        double price = 0;
        traded.clear();
        for (int trade = 0; trade < MAX_TRADES && steps < MAX_STEPS; trade++) {
            boolean back = layout.utilization(b) > limitB;
            int to = back ? a : b;
            int item = cheapest(back ? b : a, to);
            if (item == NONE) break;
            price += layout.price(item, to);
            layout.move(item, to);
            traded.set(item);
            if (price < lowest - EPSILON && layout.utilization(a) <= limitA && layout.utilization(b) <= limitB) {
                lowest = price;
                best = layout.mark();
            }
        }
        layout.undoTo(best);
        return lowest < 0;
    }

    private int cheapest(int from, int to) {
        int best = NONE;
        double lowest = Double.POSITIVE_INFINITY;
        for (int item = layout.firstOn(from); item != NONE; item = layout.after(item), steps++) {
            if (traded.get(item) || !movable.test(item)) continue;
            double price = layout.price(item, to);
            if (price < lowest) {
                lowest = price;
                best = item;
            }
        }
        return best;
    }
}
