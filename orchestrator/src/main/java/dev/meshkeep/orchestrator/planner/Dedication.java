package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Gives dedicated items a worker each, for as long as one worker is left over for everything else. */
final class Dedication {
    private Dedication() {}

    static boolean isWanted(Allocation layout, int item) {
        return Arrays.stream(layout.items.members(item)).anyMatch(c -> layout.mesh.hint[c].dedicated());
    }

    /** Closes each chosen worker, and leaves the items that had to make way waiting to be placed. */
    static void apply(Allocation layout) {
        Mesh mesh = layout.mesh;
        // Those that have a worker already come first, so that a shortage of workers does not make them take turns.
        int[] wanted = IntStream.range(0, mesh.containers.length)
                .filter(c -> mesh.hint[c].dedicated())
                .mapToObj(c -> layout.items.itemOf[c])
                .distinct()
                .sorted(Comparator.comparing(item -> !isAlone(layout, item)))
                .mapToInt(Integer::intValue)
                .toArray();
        if (wanted.length == 0) return;
        int[] fixedOn = new int[layout.workers];
        for (int item = 0; item < layout.items.count; item++) {
            if (layout.fixed[item]) fixedOn[layout.at(item)]++;
        }
        long spare = IntStream.range(0, layout.workers)
                        .filter(w -> layout.open[w] && mesh.is(w, Mode.ACTIVE))
                        .count()
                - 1;
        for (int item : wanted) {
            if (isAlone(layout, item) && mesh.is(layout.at(item), Mode.CORDONED)) {
                layout.fixed[item] = true;
                continue;
            }
            if (spare <= 0) continue;
            int host = layout.fixed[item] ? layout.at(item) : cheapestHost(layout, item, fixedOn);
            if (host == NONE || !layout.open[host]) continue;
            spare--;
            reserve(layout, item, host);
        }
    }

    private static boolean isAlone(Allocation layout, int item) {
        return layout.at(item) != NONE && layout.containersOn(layout.at(item)) == layout.items.size(item);
    }

    /** Of the workers that the item overloads least, the one that takes the fewest moves to clear. */
    private static int cheapestHost(Allocation layout, int item, int[] fixedOn) {
        int own = layout.at(item);
        int size = layout.items.size(item);
        if (isAlone(layout, item) && layout.open[own] && layout.items.load[item] <= layout.capacity[own]) return own;
        return IntStream.range(0, layout.workers)
                .filter(w -> layout.open[w])
                .boxed()
                .min(Comparator.<Integer, Boolean>comparing(w -> fixedOn[w] > 0)
                        .thenComparingDouble(w -> Math.max(1, layout.items.load[item] / layout.capacity[w]))
                        .thenComparingInt(w -> layout.containersOn(w) + (w == own ? -size : size))
                        .thenComparingDouble(w -> layout.capacity[w]))
                .orElse(NONE);
    }

    private static void reserve(Allocation layout, int item, int host) {
        if (layout.at(item) != host) layout.why[item] = Kind.DEDICATED;
        layout.move(item, host);
        layout.fixed[item] = true;
        layout.open[host] = false;
        for (int other : layout.movableOn(host)) {
            layout.why[other] = Kind.DEDICATED;
            layout.rehome(other, NONE);
        }
    }
}
