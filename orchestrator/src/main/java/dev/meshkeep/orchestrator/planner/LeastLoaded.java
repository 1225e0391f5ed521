package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the open worker that would be least busy with some more weight. Workers of one capacity share a tournament
 * tree, so a look-up costs one step per distinct capacity. Call {@link #update} for a worker whose load has changed.
 */
final class LeastLoaded {
    private final Allocation allocation;
    private final List<int[]> trees = new ArrayList<>();
    private final int[] treeOf;
    private final int[] leafOf;

    LeastLoaded(Allocation allocation) {
        this.allocation = allocation;
        treeOf = Ints.filled(allocation.workers, NONE);
        leafOf = new int[allocation.workers];
        Map<Double, Ints> byCapacity = new TreeMap<>();
        for (int w = 0; w < allocation.workers; w++) {
            if (allocation.open[w])
                byCapacity
                        .computeIfAbsent(allocation.capacity[w], c -> new Ints())
                        .add(w);
        }
        for (Ints workers : byCapacity.values()) {
            int[] tree = new int[2 * workers.size()];
            for (int i = 0; i < workers.size(); i++) {
                treeOf[workers.get(i)] = trees.size();
                leafOf[workers.get(i)] = workers.size() + i;
                tree[workers.size() + i] = workers.get(i);
            }
            for (int node = workers.size() - 1; node > 0; node--) play(tree, node);
            trees.add(tree);
        }
    }

    int with(double weight) {
        int best = NONE;
        double least = Double.POSITIVE_INFINITY;
        for (int[] tree : trees) {
            double utilization = (allocation.weightOn(tree[1]) + weight) / allocation.capacity[tree[1]];
            if (utilization < least) {
                least = utilization;
                best = tree[1];
            }
        }
        return best;
    }

    void update(int worker) {
        if (worker == NONE || treeOf[worker] == NONE) return;
        int[] tree = trees.get(treeOf[worker]);
        for (int node = leafOf[worker] / 2; node > 0; node /= 2) play(tree, node);
    }

    void move(int item, int worker) {
        int from = allocation.at(item);
        allocation.move(item, worker);
        update(from);
        update(worker);
    }

    private void play(int[] tree, int node) {
        int a = tree[2 * node];
        int b = tree[2 * node + 1];
        int order = Double.compare(allocation.weightOn(a), allocation.weightOn(b));
        tree[node] = order < 0 || (order == 0 && a < b) ? a : b;
    }
}
