package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;

/** The draft that the planner works on: a worker for each item, with the loads kept up to date. Moves can be undone. */
final class Allocation {
    /** What moving one container costs, in plain cuts. */
    static final double MOVE_PRICE = 0.4;

    final Mesh mesh;
    final Items items;
    final Borders borders;
    final int workers;
    final double[] capacity;
    /** The worker that takes an item without a move, or NONE if it has to move anyway. */
    final int[] home;
    /** Items that the search must leave where they are. */
    final boolean[] fixed;
    /** Workers that the search may give items to. */
    final boolean[] open;
    /** Why each item is not at home, if not for balance. */
    final Move.Kind[] why;

    private final int[] at;
    private final double[] weightOn;
    private final int[] countOn;
    private final int[] head;
    private final int[] next;
    private final int[] previous;
    private final Ints journal = new Ints();
    private int strays;

    Allocation(Mesh mesh, Items items) {
        this.mesh = mesh;
        this.items = items;
        borders = new Borders(mesh, items);
        workers = mesh.workers.length;
        capacity =
                Arrays.stream(mesh.workers).mapToDouble(WorkerState::capacity).toArray();
        home = Ints.filled(items.count, NONE);
        fixed = new boolean[items.count];
        open = new boolean[workers];
        why = new Move.Kind[items.count];
        Arrays.fill(why, Move.Kind.BALANCE);
        at = Ints.filled(items.count, NONE);
        weightOn = new double[workers];
        countOn = new int[workers];
        head = Ints.filled(workers, NONE);
        next = new int[items.count];
        previous = new int[items.count];
    }

    /** The item's worker, or NONE while it waits to be placed. */
    int at(int item) {
        return at[item];
    }

    double weight(int item) {
        return items.weight[item];
    }

    double weightOn(int worker) {
        return weightOn[worker];
    }

    int containersOn(int worker) {
        return countOn[worker];
    }

    double utilization(int worker) {
        return weightOn[worker] / capacity[worker];
    }

    double utilizationWith(int worker, int item) {
        return (weightOn[worker] + items.weight[item]) / capacity[worker];
    }

    /** The utilization of the busiest open worker. */
    double peak() {
        double peak = 0;
        for (int w = 0; w < workers; w++) peak = open[w] ? Math.max(peak, utilization(w)) : peak;
        return peak;
    }

    /** How many containers this draft moves by choice. */
    int strays() {
        return strays;
    }

    private int strayed(int item, int worker) {
        return home[item] == NONE || worker == NONE || worker == home[item] ? 0 : items.size(item);
    }

    /** Makes {@code worker}, or NONE, the item's place and its home. This cannot be undone. */
    void rehome(int item, int worker) {
        put(item, NONE);
        home[item] = worker;
        put(item, worker);
    }

    /** Starts a walk over a worker's items, which {@link #after} continues until NONE. */
    int firstOn(int worker) {
        return head[worker];
    }

    int after(int item) {
        return next[item];
    }

    int[] movableOn(int worker) {
        Ints movable = new Ints();
        for (int item = head[worker]; item != NONE; item = next[item]) {
            if (!fixed[item]) movable.add(item);
        }
        return movable.toArray();
    }

    /** The price of the borders between an item and a worker's items. */
    double contact(int item, int worker) {
        double sum = 0;
        for (int edge = borders.first(item); edge < borders.end(item); edge++) {
            if (at[borders.across[edge]] == worker) sum += borders.price[edge];
        }
        return sum;
    }

    /** What giving the item to a worker adds in cuts and moves. Negative if it saves. */
    double price(int item, int worker) {
        int from = at[item];
        double cuts = (from == NONE ? 0 : contact(item, from)) - contact(item, worker);
        int moves = home[item] == NONE ? 0 : worker == home[item] ? -1 : from == home[item] ? 1 : 0;
        return cuts + MOVE_PRICE * moves * items.size(item);
    }

    void move(int item, int worker) {
        journal.add(item);
        journal.add(at[item]);
        put(item, worker);
    }

    /** A point that {@link #undoTo} can return to. */
    int mark() {
        return journal.size();
    }

    void undoTo(int mark) {
        while (journal.size() > mark) {
            int worker = journal.removeLast();
            put(journal.removeLast(), worker);
        }
    }

    private void put(int item, int worker) {
        int from = at[item];
        strays += strayed(item, worker) - strayed(item, from);
        if (from != NONE) {
            countOn[from] -= items.size(item);
            weightOn[from] = countOn[from] == 0 ? 0 : weightOn[from] - items.weight[item];
            if (previous[item] == NONE) head[from] = next[item];
            else next[previous[item]] = next[item];
            if (next[item] != NONE) previous[next[item]] = previous[item];
        }
        at[item] = worker;
        if (worker != NONE) {
            countOn[worker] += items.size(item);
            weightOn[worker] += items.weight[item];
            previous[item] = NONE;
            next[item] = head[worker];
            if (head[worker] != NONE) previous[head[worker]] = item;
            head[worker] = item;
        }
    }
}
