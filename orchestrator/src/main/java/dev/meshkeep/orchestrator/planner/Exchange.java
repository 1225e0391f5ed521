package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Relieves workers whose items fit nowhere as they are, by the single move or swap that evens two workers out best. */
final class Exchange {
    /** The search is bounded by steps and not by the clock, so that it is repeatable. */
    private static final long MAX_STEPS = 4_000_000;

    private static final double EPSILON = 1e-9;

    private final Allocation layout;
    private final double limit;
    private final double trigger;
    private long steps;

    private double bestPeak;
    private double bestPrice;
    private int given;
    private int taken;
    private int partner;

    /** Works on workers over {@code trigger}. Any result within {@code limit} is good enough, and the cheapest wins. */
    Exchange(Allocation layout, double limit, double trigger) {
        this.layout = layout;
        this.limit = limit;
        this.trigger = trigger;
    }

    /** Returns whether anything moved. */
    boolean run() {
        int start = layout.mark();
        int mark;
        do {
            mark = layout.mark();
            for (int worker : overloaded()) relieve(worker);
        } while (layout.mark() > mark);
        return layout.mark() > start;
    }

    private int[] overloaded() {
        return IntStream.range(0, layout.workers)
                .filter(w -> layout.open[w] && layout.utilization(w) > trigger)
                .boxed()
                .sorted(Comparator.comparingDouble(w -> -layout.utilization(w)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private void relieve(int worker) {
        int[] own = layout.movableOn(worker);
        if (own.length == 0 || layout.utilization(worker) <= trigger) return;
        boolean alone = layout.containersOn(worker) == layout.items.size(own[0]);
        bestPeak = Double.POSITIVE_INFINITY;
        given = NONE;
        for (int other = 0; other < layout.workers && steps++ < MAX_STEPS; other++) {
            if (!layout.open[other] || layout.utilization(other) >= layout.utilization(worker)) continue;
            if (alone && layout.capacity[other] <= layout.capacity[worker]) continue;
            for (int i = 0; i < own.length && steps < MAX_STEPS; i++) {
                consider(worker, other, own[i], NONE);
                for (int back = layout.firstOn(other); back != NONE; back = layout.after(back)) {
                    if (!layout.fixed[back]) consider(worker, other, own[i], back);
                }
            }
        }
        if (given == NONE) return;
        layout.move(given, partner);
        if (taken != NONE) layout.move(taken, worker);
    }

    private void consider(int worker, int other, int item, int back) {
        steps++;
        double shift = layout.weight(item) - (back == NONE ? 0 : layout.weight(back));
        double peak = Math.max(
                (layout.weightOn(worker) - shift) / layout.capacity[worker],
                (layout.weightOn(other) + shift) / layout.capacity[other]);
        if (peak > layout.utilization(worker) - EPSILON) return;
        peak = Math.max(peak, limit);
        if (peak > bestPeak + EPSILON) return;
        double price = layout.price(item, other) + (back == NONE ? 0 : layout.price(back, worker));
        if (peak < bestPeak - EPSILON || price < bestPrice) {
            bestPeak = peak;
            bestPrice = price;
            given = item;
            taken = back;
            partner = other;
        }
    }
}
