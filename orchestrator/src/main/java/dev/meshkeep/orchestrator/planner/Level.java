package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The utilization that open workers would share if load could be poured. An item that is heavier than that, or a worker
 * whose fixed items are, is set aside with one worker: a single hot spot must not excuse imbalance everywhere else.
 *
 * @param fair the utilization of the remaining workers
 * @param bound no allocation has a lower peak: the larger of the mean and the heaviest item
 */
record Level(double fair, double bound) {
    static Level of(Allocation allocation) {
        double[] fixedOn = new double[allocation.workers];
        double movable = 0;
        for (int item = 0; item < allocation.items.count; item++) {
            if (allocation.fixed[item]) fixedOn[allocation.at(item)] += allocation.weight(item);
            else if (isInPlay(allocation, item)) movable += allocation.weight(item);
        }
        int[] open = IntStream.range(0, allocation.workers)
                .filter(w -> allocation.open[w])
                .toArray();
        double fair = pour(allocation, open, fixedOn, movable, 0);
        double bound = fair;
        double[] capacities = Arrays.stream(open)
                .mapToDouble(w -> allocation.capacity[w])
                .sorted()
                .toArray();
        double[] heavy = heavierThan(allocation, fair * capacities[0] / 2);
        if (heavy.length > 0) bound = Math.max(bound, heavy[heavy.length - 1] / capacities[open.length - 1]);
        double setAside = 0;
        for (int rank = 1; rank <= heavy.length && rank < open.length; rank++) {
            double weight = heavy[heavy.length - rank];
            double capacity = capacities[open.length - rank];
            if (weight <= fair * capacity) break;
            movable -= weight;
            setAside += capacity;
            fair = Math.min(fair, pour(allocation, open, fixedOn, movable, setAside));
        }
        return new Level(fair, bound);
    }

    static boolean isInPlay(Allocation allocation, int item) {
        return !allocation.fixed[item] && (allocation.at(item) == NONE || allocation.open[allocation.at(item)]);
    }

    private static double[] heavierThan(Allocation allocation, double weight) {
        return IntStream.range(0, allocation.items.count)
                .filter(item -> allocation.weight(item) > weight && isInPlay(allocation, item))
                .mapToDouble(allocation::weight)
                .sorted()
                .toArray();
    }

    private static double pour(
            Allocation allocation, int[] open, double[] fixedOn, double movable, double capacitySetAside) {
        double level = Double.MAX_VALUE;
        while (true) {
            double weight = Math.max(0, movable);
            double capacity = -capacitySetAside;
            for (int w : open) {
                if (fixedOn[w] / allocation.capacity[w] <= level) {
                    weight += fixedOn[w];
                    capacity += allocation.capacity[w];
                }
            }
            if (capacity < WorkerState.MIN_CAPACITY / 2 || weight / capacity >= level) return level;
            level = weight / capacity;
        }
    }
}
