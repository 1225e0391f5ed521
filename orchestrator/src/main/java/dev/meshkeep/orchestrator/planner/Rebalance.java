package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The second pass: evens out the load, if it is uneven enough to be worth the moves. It tries the gentlest means first:
 * patches, then single exchanges, and a fresh deal only if that beats them.
 */
final class Rebalance {
    /** Past this utilization, relief matters more than saving a move in a deploy. */
    private static final double OVERLOADED = 0.9;

    private static final int MAX_ROUNDS = 4;
    private static final double EPSILON = 1e-10;

    private final Allocation allocation;
    private final PlannerSettings settings;
    private double bound;
    private double limit;
    private double trigger;

    Rebalance(Allocation allocation, PlannerSettings settings) {
        this.allocation = allocation;
        this.settings = settings;
    }

    void run(double minGain) {
        closeBystanders();
        if (IntStream.range(0, allocation.workers).noneMatch(w -> allocation.open[w])) return;
        Level level = Level.of(allocation);
        bound = level.bound();
        double fair = Math.max(level.fair(), meanOfCordoned());
        limit = fair * settings.target();
        trigger = fair * settings.tolerance();
        tidy(item -> !allocation.fixed[item] && allocation.home[item] == NONE, 0);
        for (int round = 0; round < MAX_ROUNDS && isUneven(); round++) {
            double[] before = utilizations();
            int start = allocation.mark();
            evenOut();
            if (!isWorthIt(before, minGain)) {
                allocation.undoTo(start);
                return;
            }
        }
    }

    private boolean isUneven() {
        return IntStream.range(0, allocation.workers)
                .anyMatch(w -> allocation.utilization(w) > trigger && allocation.movableOn(w).length > 0);
    }

    private void evenOut() {
        int allowance = tidyingAllowance();
        Islands.dissolve(allocation, limit, allowance);
        Exchange exchange = new Exchange(allocation, limit, trigger);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            new Shedding(allocation, limit).run();
            if (!exchange.run()) break;
        }
        double goal = Math.max(trigger, bound * settings.tolerance());
        if (allocation.peak() > goal) redeal(goal);
        Islands.dissolve(allocation, limit, allowance);
        tidy(item -> !allocation.fixed[item], allowance);
    }

    /** Each step that tidies the map may move half as many containers as it would take to carry off the surplus. */
    private int tidyingAllowance() {
        double surplus = 0;
        double total = 0;
        for (int w = 0; w < allocation.workers; w++) {
            surplus += Math.max(0, allocation.weightOn(w) - limit * allocation.capacity[w]);
            total += allocation.weightOn(w);
        }
        return (int) (allocation.mesh.containers.length * surplus / total / 2);
    }

    /** Sparing a seam is worth half of the gap between the target and the tolerance. */
    private void tidy(IntPredicate movable, int allowance) {
        Smoothing.run(allocation, limit, movable, allowance);
        new Seams(allocation, (limit + trigger) / 2, movable).avoid();
    }

    /** Unmeasured workers sit the pass out, and an empty worker is kept as the successor of each cordoned one. */
    private void closeBystanders() {
        Mesh mesh = allocation.mesh;
        long successors = allocation.peak() > OVERLOADED ? 0 : cordoned().count();
        for (int w = 0; w < allocation.workers; w++) {
            allocation.open[w] &= mesh.is(w, Mode.ACTIVE);
            if (allocation.open[w] && allocation.containersOn(w) == 0 && successors-- > 0) allocation.open[w] = false;
            if (!mesh.workers[w].measured()) {
                allocation.open[w] = false;
                for (int item : allocation.movableOn(w)) allocation.fixed[item] = true;
            }
        }
    }

    private IntStream cordoned() {
        return IntStream.range(0, allocation.workers)
                .filter(w -> allocation.mesh.is(w, Mode.CORDONED) && allocation.containersOn(w) > 0);
    }

    /** A deploy that is half done is judged by the whole mesh, not by the few successors that have started. */
    private double meanOfCordoned() {
        if (cordoned().findAny().isEmpty()) return 0;
        int[] counted = IntStream.concat(
                        cordoned(), IntStream.range(0, allocation.workers).filter(w -> allocation.open[w]))
                .toArray();
        return Arrays.stream(counted).mapToDouble(allocation::weightOn).sum()
                / Arrays.stream(counted)
                        .mapToDouble(w -> allocation.capacity[w])
                        .sum();
    }

    /** If longest-first would do better, matches it with as many items left in place as possible. */
    private void redeal(double wanted) {
        double peak = allocation.peak();
        int mark = allocation.mark();
        LongestFirst deal = new LongestFirst(allocation);
        deal.deal(0);
        double goal = Math.max(wanted, allocation.peak() + EPSILON);
        allocation.undoTo(mark);
        if (peak <= goal) return;
        for (double keep : new double[] {1, 0.9, 0.7, 0.4}) {
            deal.deal(keep * goal);
            new Exchange(allocation, limit, trigger).run();
            if (allocation.peak() <= goal) return;
            allocation.undoTo(mark);
        }
        deal.deal(0);
        new Exchange(allocation, limit, trigger).run();
    }

    private double[] utilizations() {
        return IntStream.range(0, allocation.workers)
                .mapToDouble(allocation::utilization)
                .toArray();
    }

    /** Compares the workers rank by rank from the busiest down, so that trading places counts as no gain. */
    private boolean isWorthIt(double[] before, double minGain) {
        double[] was = Arrays.stream(before).sorted().toArray();
        double[] is = Arrays.stream(utilizations()).sorted().toArray();
        for (int rank = was.length - 1; rank >= 0 && was[rank] > trigger; rank--) {
            if (is[rank] <= (limit + trigger) / 2 || is[rank] < was[rank] * (1 - minGain) - EPSILON) return true;
            if (is[rank] > was[rank] + EPSILON) break;
        }
        // However little it gains, an item that is too heavy for its share should have its worker to itself.
        return IntStream.range(0, allocation.workers).anyMatch(w -> {
            int item = allocation.firstOn(w);
            return item != NONE
                    && allocation.after(item) == NONE
                    && allocation.home[item] == w
                    && allocation.utilization(w) > trigger
                    && allocation.utilization(w) < before[w] - EPSILON;
        });
    }
}
