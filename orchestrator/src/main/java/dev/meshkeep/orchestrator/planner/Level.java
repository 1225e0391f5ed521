package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The utilization that open workers would share if load could be poured. An item that is heavier than that, or a worker
 * whose fixed items are, is set aside with one worker: a single hot spot must not excuse imbalance everywhere else.
 *
 * @param fair the utilization of the remaining workers
 * @param bound no layout has a lower peak: the larger of the mean and the heaviest item
 */
record Level(double fair, double bound) {
    static Level of(Allocation layout) {
        double[] fixedOn = new double[layout.workers];
        double movable = 0;
        for (int item = 0; item < layout.items.count; item++) {
            if (layout.fixed[item]) fixedOn[layout.at(item)] += layout.weight(item);
            else if (isInPlay(layout, item)) movable += layout.weight(item);
        }
        int[] open =
                IntStream.range(0, layout.workers).filter(w -> layout.open[w]).toArray();
        double fair = pour(layout, open, fixedOn, movable, 0);
        double bound = fair;
        double[] capacities = Arrays.stream(open)
                .mapToDouble(w -> layout.capacity[w])
                .sorted()
                .toArray();
        double[] heavy = heavierThan(layout, fair * capacities[0] / 2);
        if (heavy.length > 0) bound = Math.max(bound, heavy[heavy.length - 1] / capacities[open.length - 1]);
        double setAside = 0;
        for (int rank = 1; rank <= heavy.length && rank < open.length; rank++) {
            double weight = heavy[heavy.length - rank];
            double capacity = capacities[open.length - rank];
            if (weight <= fair * capacity) break;
            movable -= weight;
            setAside += capacity;
            fair = Math.min(fair, pour(layout, open, fixedOn, movable, setAside));
        }
        return new Level(fair, bound);
    }

    static boolean isInPlay(Allocation layout, int item) {
        return !layout.fixed[item] && (layout.at(item) == NONE || layout.open[layout.at(item)]);
    }

    private static double[] heavierThan(Allocation layout, double weight) {
        return IntStream.range(0, layout.items.count)
                .filter(item -> layout.weight(item) > weight && isInPlay(layout, item))
                .mapToDouble(layout::weight)
                .sorted()
                .toArray();
    }

    private static double pour(Allocation layout, int[] open, double[] fixedOn, double movable, double capacitySetAside) {
        double level = Double.MAX_VALUE;
        while (true) {
            double weight = Math.max(0, movable);
            double capacity = -capacitySetAside;
            for (int w : open) {
                if (fixedOn[w] / layout.capacity[w] <= level) {
                    weight += fixedOn[w];
                    capacity += layout.capacity[w];
                }
            }
            if (capacity < WorkerState.MIN_CAPACITY / 2 || weight / capacity >= level) return level;
            level = weight / capacity;
        }
    }
}
