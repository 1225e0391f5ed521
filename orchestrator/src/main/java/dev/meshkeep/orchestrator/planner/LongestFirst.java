package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Deals everything afresh, the heaviest item first: the last resort where items are too large for local changes. */
final class LongestFirst {
    private final Allocation allocation;
    private final int[] items;
    private final int[] was;

    LongestFirst(Allocation allocation) {
        this.allocation = allocation;
        items = order(
                allocation,
                IntStream.range(0, allocation.items.count)
                        .filter(item -> Level.isInPlay(allocation, item))
                        .toArray());
        was = Arrays.stream(items).map(allocation::at).toArray();
    }

    static int[] order(Allocation allocation, int[] items) {
        return Arrays.stream(items)
                .boxed()
                .sorted(Comparator.comparingDouble(item -> -allocation.weight(item)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Each item goes to the emptiest worker, unless it can stay where it was within {@code keepWithin}. */
    void deal(double keepWithin) {
        for (int item : items) allocation.move(item, NONE);
        LeastLoaded emptiest = new LeastLoaded(allocation);
        for (int i = 0; i < items.length; i++) {
            int item = items[i];
            int best = emptiest.with(allocation.weight(item));
            boolean stays = allocation.utilizationWith(was[i], item) <= keepWithin
                    || (allocation.capacity[was[i]] == allocation.capacity[best]
                            && allocation.weightOn(was[i]) == allocation.weightOn(best));
            emptiest.move(item, stays ? was[i] : best);
        }
    }
}
