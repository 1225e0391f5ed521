package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.PriorityQueue;
import java.util.function.IntPredicate;

/** Grows a compact area for one worker, outwards from a seed, always by the item that adds the cheapest cuts. */
final class Patch {
    /** Without a price on distance, a patch creeps along existing borders as a thin strip. */
    private static final double STEP_PRICE = 0.3;

    private record Candidate(double price, int order, int item, int steps) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            int byPrice = Double.compare(price, other.price);
            return byPrice != 0 ? byPrice : Integer.compare(order, other.order);
        }
    }

    /** The weight that a patch took, and what that added in cuts and moves. */
    record Result(double weight, double price) {}

    private final Allocation allocation;
    private final PriorityQueue<Candidate> frontier = new PriorityQueue<>();

    Patch(Allocation allocation) {
        this.allocation = allocation;
    }

    /** Gives {@code worker} the items that are {@code available}, keeping its utilization within {@code limit}. */
    Result grow(int seed, int worker, double limit, IntPredicate available) {
        Borders borders = allocation.borders;
        double before = allocation.weightOn(worker);
        double price = 0;
        int order = 0;
        frontier.add(new Candidate(0, order++, seed, 0));
        while (!frontier.isEmpty()) {
            Candidate next = frontier.remove();
            if (!fits(next.item, worker, limit, available)) continue;
            price += allocation.price(next.item, worker);
            allocation.move(next.item, worker);
            for (int edge = borders.first(next.item); edge < borders.end(next.item); edge++) {
                int item = borders.across[edge];
                if (fits(item, worker, limit, available)) {
                    int steps = next.steps + 1;
                    double loose = allocation.at(item) == NONE ? allocation.contact(item, NONE) : 0;
                    frontier.add(new Candidate(
                            allocation.price(item, worker) + loose + STEP_PRICE * steps, order++, item, steps));
                }
            }
        }
        return new Result(allocation.weightOn(worker) - before, price);
    }

    private boolean fits(int item, int worker, double limit, IntPredicate available) {
        return allocation.at(item) != worker
                && allocation.utilizationWith(worker, item) <= limit
                && available.test(item);
    }
}
