package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.orchestrator.planner.Binding;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One moment of a generated world. It measures layouts by itself, with none of the planner's code. A layout is an array
 * with a worker's number for each cell; a number that is not in {@code workers} is a dead worker or none.
 *
 * @param items the cells that must stay together, each cell in one item
 * @param held the numbers of the items that must not move
 */
record Scene(List<Cell> cells, List<Double> loads, List<List<Integer>> items, Set<Integer> held, int workers) {
    static final int NOBODY = Integer.MAX_VALUE;

    record Cell(int scope, int x, int z) {}

    Scene withoutHolds() {
        return new Scene(cells, loads, items, Set.of(), workers);
    }

    double load(int item) {
        return items.get(item).stream().mapToDouble(loads::get).sum();
    }

    /** The item's live worker, or NOBODY. */
    int owner(int item, int[] layout) {
        int worker = layout[items.get(item).get(0)];
        return worker < workers ? worker : NOBODY;
    }

    boolean isStuck(int item, int[] layout) {
        return held.contains(item) && owner(item, layout) != NOBODY;
    }

    double mean() {
        return loads.stream().mapToDouble(Double::doubleValue).sum() / workers;
    }

    double lowerBound() {
        return IntStream.range(0, items.size()).mapToDouble(this::load).reduce(mean(), Math::max);
    }

    double peak(int[] layout) {
        double[] sums = new double[workers];
        for (int c = 0; c < layout.length; c++) {
            if (layout[c] < workers) sums[layout[c]] += loads.get(c);
        }
        return Arrays.stream(sums).max().orElseThrow();
    }

    /** Orphans aside. */
    long moves(int[] before, int[] after) {
        return IntStream.range(0, before.length)
                .filter(c -> before[c] < workers && before[c] != after[c])
                .count();
    }

    long splitPairs(int[] layout) {
        Map<Cell, Integer> owners = new HashMap<>();
        for (int c = 0; c < layout.length; c++) owners.put(cells.get(c), layout[c]);
        long split = 0;
        for (int c = 0; c < layout.length; c++) {
            Cell cell = cells.get(c);
            if (owners.getOrDefault(new Cell(cell.scope, cell.x + 1, cell.z), layout[c]) != layout[c]) split++;
            if (owners.getOrDefault(new Cell(cell.scope, cell.x, cell.z + 1), layout[c]) != layout[c]) split++;
        }
        return split;
    }

    /** Whether every item is whole and on a live worker, and no held one has moved. */
    boolean allows(int[] before, int[] after) {
        return IntStream.range(0, items.size())
                .allMatch(item ->
                        items.get(item).stream().allMatch(c -> after[c] < workers && after[c] == owner(item, after))
                                && (!isStuck(item, before) || owner(item, before) == owner(item, after)));
    }

    Snapshot snapshot(int[] layout) {
        List<ContainerState> containers = new ArrayList<>();
        for (int c = 0; c < layout.length; c++) {
            Cell cell = cells.get(c);
            Box box = new Box(32 + 64.0 * cell.x, 0, 32 + 64.0 * cell.z, 64, 64, 64);
            containers.add(ContainerState.of("c" + c, cell.scope == 0 ? "" : "instance/" + cell.scope, box, Hint.NONE)
                    .withOwner(layout[c] == NOBODY ? null : "w" + layout[c])
                    .withUtilization(loads.get(c)));
        }
        List<Binding> groups = IntStream.range(0, items.size())
                .filter(item -> items.get(item).size() > 1)
                .mapToObj(item -> Binding.cohesion(
                        item + 1L, items.get(item).stream().map(c -> "c" + c).toList()))
                .toList();
        List<Hold> holds = held.stream()
                .map(item -> new Hold("c" + items.get(item).get(0), 30))
                .toList();
        return new Snapshot(
                IntStream.range(0, workers)
                        .mapToObj(w -> WorkerState.of("w" + w))
                        .toList(),
                containers,
                groups,
                holds);
    }
}
