package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Times one whole plan, from the snapshot to the moves with their reasons, with 100 containers to a worker. */
final class Speed {
    private static final int WARM_UPS = 3;

    /** Medians. The baselines start from numbered items and write no reasons, so they have less to do. */
    record Result(
            String world, int containers, int workers, double meshkeepMs, double curveCutMs, double longestFirstMs) {}

    private Speed() {}

    static List<Result> measure(Planner planner, int side, int runs) {
        int workers = side * side / 100;
        SceneGenerator worlds = new SceneGenerator(side, side, workers);
        return List.of(
                time(planner, "hot spots", worlds.hotSpots(1), runs),
                time(planner, "worker lost", worlds.resized(workers - 1), runs),
                time(planner, "workers added", worlds.resized(workers + workers / 4), runs));
    }

    private static Result time(Planner planner, String world, List<Scene> scenes, int runs) {
        int[] layout = CurveCut.deal(scenes.get(0));
        Scene scene = scenes.get(1);
        Snapshot snapshot = scene.snapshot(layout);
        return new Result(
                world,
                layout.length,
                scene.workers(),
                medianMs(() -> planner.plan(snapshot), runs),
                medianMs(() -> CurveCut.plan(scene, layout), runs),
                medianMs(() -> Greedy.plan(scene, layout), runs));
    }

    private static double medianMs(Supplier<Object> work, int runs) {
        Object[] results = new Object[1];
        double[] times = new double[WARM_UPS + runs];
        for (int run = 0; run < times.length; run++) {
            long start = System.nanoTime();
            results[0] = work.get();
            times[run] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(times, WARM_UPS, times.length);
        return times[WARM_UPS + runs / 2];
    }
}
