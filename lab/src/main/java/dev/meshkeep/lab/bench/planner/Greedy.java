package dev.meshkeep.lab.bench.planner;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** The baseline for balance: held items stay, and the others go, longest first, each to the emptiest worker. */
final class Greedy {
    private Greedy() {}

    static int[] plan(Scene scene, int[] before) {
        int[] layout = before.clone();
        double[] loads = IntStream.range(0, scene.items().size())
                .mapToDouble(scene::load)
                .toArray();
        double[] sums = new double[scene.workers()];
        for (int item : scene.held()) {
            if (scene.isStuck(item, before)) sums[scene.owner(item, before)] += loads[item];
        }
        PriorityQueue<Integer> emptiest = new PriorityQueue<>(
                Comparator.<Integer>comparingDouble(w -> sums[w]).thenComparing(w -> w));
        IntStream.range(0, sums.length).forEach(emptiest::add);
        IntStream.range(0, loads.length)
                .filter(item -> !scene.isStuck(item, before))
                .boxed()
                .sorted(Comparator.comparingDouble(item -> -loads[item]))
                .forEachOrdered(item -> {
                    int worker = emptiest.remove();
                    CurveCut.put(scene, item, worker, layout);
                    sums[worker] += loads[item];
                    emptiest.add(worker);
                });
        return layout;
    }
}
