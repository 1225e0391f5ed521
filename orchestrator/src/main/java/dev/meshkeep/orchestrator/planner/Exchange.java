package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Relieves workers whose items fit nowhere as they are, by the single move or swap that evens two workers out best. */
final class Exchange {
    /** The search is bounded by steps and not by the clock, so that it is repeatable. */
    private static final long MAX_STEPS = 4_000_000;

    private static final double EPSILON = 1e-9;

    private final Allocation allocation;
    private final double limit;
    private final double trigger;
    private long steps;

    private double bestPeak;
    private double bestPrice;
    private int given;
    private int taken;
    private int partner;

    /** Works on workers over {@code trigger}. Any result within {@code limit} is good enough, and the cheapest wins. */
    Exchange(Allocation allocation, double limit, double trigger) {
        this.allocation = allocation;
        this.limit = limit;
        this.trigger = trigger;
    }

    /** Returns whether anything moved. */
    boolean run() {
        int start = allocation.mark();
        int mark;
        do {
            mark = allocation.mark();
            for (int worker : overloaded()) relieve(worker);
        } while (allocation.mark() > mark);
        return allocation.mark() > start;
    }

    private int[] overloaded() {
        return IntStream.range(0, allocation.workers)
                .filter(w -> allocation.open[w] && allocation.utilization(w) > trigger)
                .boxed()
                .sorted(Comparator.comparingDouble(w -> -allocation.utilization(w)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private void relieve(int worker) {
        int[] own = allocation.movableOn(worker);
        if (own.length == 0 || allocation.utilization(worker) <= trigger) return;
        boolean alone = allocation.containersOn(worker) == allocation.items.size(own[0]);
        bestPeak = Double.POSITIVE_INFINITY;
        given = NONE;
        for (int other = 0; other < allocation.workers && steps++ < MAX_STEPS; other++) {
            if (!allocation.open[other] || allocation.utilization(other) >= allocation.utilization(worker)) continue;
            if (alone && allocation.capacity[other] <= allocation.capacity[worker]) continue;
            for (int i = 0; i < own.length && steps < MAX_STEPS; i++) {
                consider(worker, other, own[i], NONE);
                for (int back = allocation.firstOn(other); back != NONE; back = allocation.after(back)) {
                    if (!allocation.fixed[back]) consider(worker, other, own[i], back);
                }
            }
        }
        if (given == NONE) return;
        allocation.move(given, partner);
        if (taken != NONE) allocation.move(taken, worker);
    }

    private void consider(int worker, int other, int item, int back) {
        steps++;
        double shift = allocation.weight(item) - (back == NONE ? 0 : allocation.weight(back));
        double peak = Math.max(
                (allocation.weightOn(worker) - shift) / allocation.capacity[worker],
                (allocation.weightOn(other) + shift) / allocation.capacity[other]);
        if (peak > allocation.utilization(worker) - EPSILON) return;
        peak = Math.max(peak, limit);
        if (peak > bestPeak + EPSILON) return;
        double price = allocation.price(item, other) + (back == NONE ? 0 : allocation.price(back, worker));
        if (peak < bestPeak - EPSILON || price < bestPrice) {
            bestPeak = peak;
            bestPrice = price;
            given = item;
            taken = back;
            partner = other;
        }
    }
}
