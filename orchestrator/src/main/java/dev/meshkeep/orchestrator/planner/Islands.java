package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

/**
 * Gives the scraps that earlier rebalances left behind to the workers around them, where the cuts saved outweigh the
 * moves. Without it, a crowd that wanders about would leave the map ever more ragged.
 */
final class Islands {
    private final Allocation allocation;
    private final boolean[] seen;
    private final double[] contact;
    private final Ints island = new Ints();
    private final Ints around = new Ints();

    private Islands(Allocation allocation) {
        this.allocation = allocation;
        seen = new boolean[allocation.items.count];
        contact = new double[allocation.workers];
    }

    /** Moves at most {@code allowance} containers that would otherwise stay. */
    static void dissolve(Allocation allocation, double limit, int allowance) {
        int maxStrays = allocation.strays() + allowance;
        Islands islands = new Islands(allocation);
        for (int item = 0; item < allocation.items.count; item++) {
            if (islands.seen[item] || !Level.isInPlay(allocation, item)) continue;
            islands.survey(item);
            islands.giveAway(limit, maxStrays);
        }
    }

    /** Collects the movable items of one worker that are connected to {@code seed}, and their borders with others. */
    private void survey(int seed) {
        Borders borders = allocation.borders;
        island.clear();
        island.add(seed);
        seen[seed] = true;
        for (int i = 0; i < island.size(); i++) {
            for (int edge = borders.first(island.get(i)); edge < borders.end(island.get(i)); edge++) {
                int item = borders.across[edge];
                int worker = allocation.at(item);
                if (worker != allocation.at(seed)) {
                    if (contact[worker] == 0) around.add(worker);
                    contact[worker] += borders.price[edge];
                } else if (!seen[item] && !allocation.fixed[item]) {
                    seen[item] = true;
                    island.add(item);
                }
            }
        }
    }

    private void giveAway(double limit, int maxStrays) {
        double weight = 0;
        for (int i = 0; i < island.size(); i++) weight += allocation.weight(island.get(i));
        int best = NONE;
        double most = 0;
        while (around.size() > 0) {
            int worker = around.removeLast();
            boolean fits = allocation.open[worker]
                    && (allocation.weightOn(worker) + weight) / allocation.capacity[worker] <= limit;
            if (fits && contact[worker] > most) {
                most = contact[worker];
                best = worker;
            }
            contact[worker] = 0;
        }
        if (best == NONE) return;
        int mark = allocation.mark();
        double price = 0;
        for (int i = 0; i < island.size(); i++) {
            price += allocation.price(island.get(i), best);
            allocation.move(island.get(i), best);
        }
        if (price >= 0 || allocation.strays() > maxStrays) allocation.undoTo(mark);
    }
}
