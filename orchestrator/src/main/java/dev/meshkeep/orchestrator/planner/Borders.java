package dev.meshkeep.orchestrator.planner;

/** Which items are neighbours, and what a cut between them costs. An item's edges run from first(item) to end(item). */
final class Borders {
    /** A plain cut costs 1, and one at {@code seam=1} this much more. */
    private static final double SEAM_PRICE = 9;

    /** Pricing a move looks at all of an item's edges, so an item that touches half the world keeps only this many. */
    private static final int MAX_EDGES = 256;

    /** The item across each edge. Items that meet at several containers have several edges. */
    final int[] across;

    final float[] price;
    /** The containers on this side and on the far side of each edge. */
    final int[] near;

    final int[] far;
    private final int[] start;

    Borders(Mesh mesh, Items items) {
        int[] itemOf = items.itemOf;
        start = new int[items.count + 1];
        Ints found = Neighbours.pairs(mesh.containers);
        Ints pairs = new Ints();
        for (int p = 0; p < found.size(); p += 2) {
            int a = itemOf[found.get(p)];
            int b = itemOf[found.get(p + 1)];
            if (a == b || start[a + 1] == MAX_EDGES || start[b + 1] == MAX_EDGES) continue;
            start[a + 1]++;
            start[b + 1]++;
            pairs.add(found.get(p));
            pairs.add(found.get(p + 1));
        }
        for (int item = 0; item < items.count; item++) start[item + 1] += start[item];
        int edges = start[items.count];
        across = new int[edges];
        price = new float[edges];
        near = new int[edges];
        far = new int[edges];
        int[] free = start.clone();
        for (int p = 0; p < pairs.size(); p++) {
            int a = pairs.get(p);
            int b = pairs.get(p ^ 1);
            int edge = free[itemOf[a]]++;
            across[edge] = itemOf[b];
            near[edge] = a;
            far[edge] = b;
            price[edge] = (float) (1 + SEAM_PRICE * seam(mesh, a, b));
        }
    }

    static double seam(Mesh mesh, int a, int b) {
        return Math.min(mesh.hint[a].seam(), mesh.hint[b].seam());
    }

    int first(int item) {
        return start[item];
    }

    int end(int item) {
        return start[item + 1];
    }
}
