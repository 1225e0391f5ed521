package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Deals everything afresh, the heaviest item first: the last resort where items are too large for local changes. */
final class LongestFirst {
    private final Allocation layout;
    private final int[] items;
    private final int[] was;

    LongestFirst(Allocation layout) {
        this.layout = layout;
        items = order(
                layout,
                IntStream.range(0, layout.items.count)
                        .filter(item -> Level.isInPlay(layout, item))
                        .toArray());
        was = Arrays.stream(items).map(layout::at).toArray();
    }

    static int[] order(Allocation layout, int[] items) {
        return Arrays.stream(items)
                .boxed()
                .sorted(Comparator.comparingDouble(item -> -layout.weight(item)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Each item goes to the emptiest worker, unless it can stay where it was within {@code keepWithin}. */
    void deal(double keepWithin) {
        for (int item : items) layout.move(item, NONE);
        LeastLoaded emptiest = new LeastLoaded(layout);
        for (int i = 0; i < items.length; i++) {
            int item = items[i];
            int best = emptiest.with(layout.weight(item));
            boolean stays = layout.utilizationWith(was[i], item) <= keepWithin
                    || (layout.capacity[was[i]] == layout.capacity[best]
                            && layout.weightOn(was[i]) == layout.weightOn(best));
            emptiest.move(item, stays ? was[i] : best);
        }
    }
}
