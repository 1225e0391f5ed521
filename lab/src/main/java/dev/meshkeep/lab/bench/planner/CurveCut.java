package dev.meshkeep.lab.bench.planner;

import static dev.meshkeep.lab.bench.planner.Scene.NOBODY;

import dev.meshkeep.lab.bench.planner.Scene.Cell;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The baseline for moves and cuts: items along a Morton curve, cut into one run of equal cost per worker. */
final class CurveCut {
    private static final double TOLERANCE = 1.3;
    private static final double BUSY = 0.35;
    private static final double MIN_GAIN = 0.1;

    private CurveCut() {}

    /** The first deal. Runs are numbered from the middle of the curve, so that the last worker is not in a corner. */
    static int[] deal(Scene scene) {
        int[] layout = new int[scene.cells().size()];
        int[] order = order(scene);
        int[] runs = runs(scene, order);
        for (int item : order) put(scene, item, (runs[item] + scene.workers() / 2) % scene.workers(), layout);
        return layout;
    }

    static int[] plan(Scene scene, int[] before) {
        int[] order = order(scene);
        int[] placed = placeOrphans(scene, order, before);
        double peak = scene.peak(placed);
        if (peak <= TOLERANCE * scene.mean()) return placed;
        int[] cut = cut(scene, order, before);
        return peak >= BUSY && peak - scene.peak(cut) < MIN_GAIN ? placed : cut;
    }

    private static int[] order(Scene scene) {
        long[] keys = scene.items().stream()
                .mapToLong(item -> key(scene.cells().get(item.get(0))))
                .toArray();
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingLong(item -> keys[item]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private static long key(Cell cell) {
        long key = cell.scope();
        for (int bit = 15; bit >= 0; bit--) key = key * 4 + ((cell.x() >> bit) & 1) * 2L + ((cell.z() >> bit) & 1);
        return key;
    }

    /** Each orphan joins the lighter of its two nearest owners on the curve. */
    private static int[] placeOrphans(Scene scene, int[] order, int[] before) {
        int[] layout = before.clone();
        double[] sums = new double[scene.workers()];
        int[] following = new int[order.length + 1];
        following[order.length] = NOBODY;
        for (int i = order.length - 1; i >= 0; i--) {
            int owner = scene.owner(order[i], before);
            following[i] = owner == NOBODY ? following[i + 1] : owner;
            if (owner != NOBODY) sums[owner] += scene.load(order[i]);
        }
        for (int from = 0; from < order.length; from++) {
            int to = from;
            while (to < order.length && scene.owner(order[to], before) == NOBODY) to++;
            int left = from == 0 ? NOBODY : scene.owner(order[from - 1], before);
            int right = following[from];
            for (int low = from, high = to - 1; low <= high; ) {
                boolean goesLeft = right == NOBODY || (left != NOBODY && sums[left] <= sums[right]);
                int item = goesLeft ? order[low++] : order[high--];
                put(scene, item, goesLeft ? left : right, layout);
                sums[goesLeft ? left : right] += scene.load(item);
            }
            from = to;
        }
        return layout;
    }

    private static int[] runs(Scene scene, int[] order) {
        int[] runs = new int[order.length];
        double share = scene.mean();
        double behind = 0;
        for (int item : order) {
            runs[item] = Math.min(scene.workers() - 1, (int) ((behind + scene.load(item) / 2) / share));
            behind += scene.load(item);
        }
        return runs;
    }

    /** Gives each run to the worker that holds most of it, the largest overlaps first. Held items stay. */
    private static int[] cut(Scene scene, int[] order, int[] before) {
        int workers = scene.workers();
        int[] runs = runs(scene, order);
        Map<Integer, Integer> overlaps = new HashMap<>();
        for (int item : order) {
            int owner = scene.owner(item, before);
            if (owner != NOBODY)
                overlaps.merge(
                        runs[item] * workers + owner, scene.items().get(item).size(), Integer::sum);
        }
        int[] workerOf = new int[workers];
        Arrays.fill(workerOf, NOBODY);
        boolean[] taken = new boolean[workers];
        overlaps.entrySet().stream()
                .sorted(Map.Entry.<Integer, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .forEachOrdered(pair -> {
                    if (workerOf[pair / workers] != NOBODY || taken[pair % workers]) return;
                    workerOf[pair / workers] = pair % workers;
                    taken[pair % workers] = true;
                });
        int free = 0;
        for (int run = 0; run < workers; run++) {
            if (workerOf[run] != NOBODY) continue;
            while (taken[free]) free++;
            workerOf[run] = free++;
        }
        int[] layout = before.clone();
        for (int item : order) {
            if (!scene.isStuck(item, before)) put(scene, item, workerOf[runs[item]], layout);
        }
        return layout;
    }

    static void put(Scene scene, int item, int worker, int[] layout) {
        scene.items().get(item).forEach(cell -> layout[cell] = worker);
    }
}
