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

    static boolean isWanted(Allocation allocation, int item) {
        return Arrays.stream(allocation.items.members(item)).anyMatch(c -> allocation.mesh.hint[c].dedicated());
    }

    /** Closes each chosen worker, and leaves the items that had to make way waiting to be placed. */
    static void apply(Allocation allocation) {
        Mesh mesh = allocation.mesh;
        // Those that have a worker already come first, so that a shortage of workers does not make them take turns.
        int[] wanted = IntStream.range(0, mesh.containers.length)
                .filter(c -> mesh.hint[c].dedicated())
                .mapToObj(c -> allocation.items.itemOf[c])
                .distinct()
                .sorted(Comparator.comparing(item -> !isAlone(allocation, item)))
                .mapToInt(Integer::intValue)
                .toArray();
        if (wanted.length == 0) return;
        int[] fixedOn = new int[allocation.workers];
        for (int item = 0; item < allocation.items.count; item++) {
            if (allocation.fixed[item]) fixedOn[allocation.at(item)]++;
        }
        long spare = IntStream.range(0, allocation.workers)
                        .filter(w -> allocation.open[w] && mesh.is(w, Mode.ACTIVE))
                        .count()
                - 1;
        for (int item : wanted) {
            if (isAlone(allocation, item) && mesh.is(allocation.at(item), Mode.CORDONED)) {
                allocation.fixed[item] = true;
                continue;
            }
            if (spare <= 0) continue;
            int host = allocation.fixed[item] ? allocation.at(item) : cheapestHost(allocation, item, fixedOn);
            if (host == NONE || !allocation.open[host]) continue;
            spare--;
            reserve(allocation, item, host);
        }
    }

    private static boolean isAlone(Allocation allocation, int item) {
        return allocation.at(item) != NONE
                && allocation.containersOn(allocation.at(item)) == allocation.items.size(item);
    }

    /** Of the workers that the item overloads least, the one that takes the fewest moves to clear. */
    private static int cheapestHost(Allocation allocation, int item, int[] fixedOn) {
        int own = allocation.at(item);
        int size = allocation.items.size(item);
        if (isAlone(allocation, item)
                && allocation.open[own]
                && allocation.items.load[item] <= allocation.capacity[own]) return own;
        return IntStream.range(0, allocation.workers)
                .filter(w -> allocation.open[w])
                .boxed()
                .min(Comparator.<Integer, Boolean>comparing(w -> fixedOn[w] > 0)
                        .thenComparingDouble(w -> Math.max(1, allocation.items.load[item] / allocation.capacity[w]))
                        .thenComparingInt(w -> allocation.containersOn(w) + (w == own ? -size : size))
                        .thenComparingDouble(w -> allocation.capacity[w]))
                .orElse(NONE);
    }

    private static void reserve(Allocation allocation, int item, int host) {
        if (allocation.at(item) != host) allocation.why[item] = Kind.DEDICATED;
        allocation.move(item, host);
        allocation.fixed[item] = true;
        allocation.open[host] = false;
        for (int other : allocation.movableOn(host)) {
            allocation.why[other] = Kind.DEDICATED;
            allocation.rehome(other, NONE);
        }
    }
}
