package dev.meshkeep.orchestrator.planner;

import java.util.Arrays;

/**
 * Finds the containers of a scope that share a face or overlap, in linear time. Each box is filed by its centre in a grid
 * whose cells are at least its size, with one grid per doubling of size, and looks around itself in its own grid and the
 * coarser ones.
 */
final class Neighbours {
    /** Bounds the work where thousands of boxes lie on top of each other. */
    private static final int MAX_LOOKS_PER_CELL = 64;

    private static final int MAX_PAIRS_PER_BOX = 26;
    private static final int LEVELS = 62;
    /** Authored boxes miss each other by rounding; a gap under this share of the smaller size is none. */
    private static final double SLACK = 1e-3;

    /** Centres and sizes side by side: chasing a pointer to each box would take most of the time. */
    private final double[] boxes;

    private final int count;
    private final int from;
    private final Ints pairs;
    private final double[] unit = new double[3];
    private final double[] low = new double[3];
    private final double[] high = new double[3];
    private final int[] level;
    private final int[] next;
    private final long[] cellOf;
    private final int[] buckets;
    private long levelsInUse;

    private Neighbours(ContainerState[] containers, int from, int to, Ints pairs) {
        this.from = from;
        this.pairs = pairs;
        count = to - from;
        boxes = new double[6 * count];
        for (int i = 0; i < count; i++) {
            Box box = containers[from + i].box();
            for (int axis = 0; axis < 3; axis++) {
                boxes[6 * i + axis] = box.centre(axis);
                boxes[6 * i + 3 + axis] = box.size(axis);
            }
        }
        level = new int[count];
        next = new int[count];
        cellOf = new long[count];
        buckets = Ints.filled(Integer.highestOneBit(count) * 4, -1);
    }

    /** Each pair once, as two consecutive indexes into {@code containers}, which are sorted by scope. */
    static Ints pairs(ContainerState[] containers) {
        Ints pairs = new Ints();
        int from = 0;
        for (int i = 1; i <= containers.length; i++) {
            if (i == containers.length || !containers[i].scope().equals(containers[from].scope())) {
                if (i - from > 1) new Neighbours(containers, from, i, pairs).find();
                from = i;
            }
        }
        return pairs;
    }

    private void find() {
        for (int axis = 0; axis < 3; axis++) measure(axis);
        for (int i = 0; i < count; i++) {
            if (!isPoint(i)) file(i);
        }
        for (int i = 0; i < count; i++) {
            if (isPoint(i)) continue;
            int limit = pairs.size() + 2 * MAX_PAIRS_PER_BOX;
            for (long rest = levelsInUse >> level[i] << level[i]; rest != 0; rest &= rest - 1) {
                lookAround(i, Long.numberOfTrailingZeros(rest), limit);
            }
        }
    }

    /** The finest grid has the proportions of a typical box, so tall columns do not crowd into one cell. */
    private void measure(int axis) {
        double[] sample = new double[Math.min(count, 63)];
        Arrays.setAll(sample, i -> size((int) ((long) i * count / sample.length), axis));
        Arrays.sort(sample);
        int firstPositive = 0;
        while (firstPositive < sample.length && sample[firstPositive] == 0) firstPositive++;
        unit[axis] = firstPositive == sample.length ? 1 : sample[(firstPositive + sample.length - 1) / 2];
        low[axis] = Double.MAX_VALUE;
        high[axis] = -Double.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            low[axis] = Math.min(low[axis], centre(i, axis));
            high[axis] = Math.max(high[axis], centre(i, axis));
        }
    }

    private void file(int i) {
        double scale = Math.max(size(i, 0) / unit[0], Math.max(size(i, 1) / unit[1], size(i, 2) / unit[2]));
        // Levels start at 2^-20 of the typical size.
        int at = Math.max(0, Math.min(LEVELS, Math.getExponent(Math.nextDown(scale)) + 21));
        level[i] = at;
        levelsInUse |= 1L << at;
        cellOf[i] = key(at, cell(0, at, centre(i, 0)), cell(1, at, centre(i, 1)), cell(2, at, centre(i, 2)));
        int bucket = bucket(cellOf[i]);
        next[i] = buckets[bucket];
        buckets[bucket] = i;
    }

    private void lookAround(int i, int at, int limit) {
        long lastX = reach(i, 0, at, 1);
        long firstY = reach(i, 1, at, -1);
        long lastY = reach(i, 1, at, 1);
        long firstZ = reach(i, 2, at, -1);
        long lastZ = reach(i, 2, at, 1);
        for (long x = reach(i, 0, at, -1); x <= lastX; x++) {
            for (long y = firstY; y <= lastY; y++) {
                for (long z = firstZ; z <= lastZ; z++) lookIn(key(at, x, y, z), i, limit);
            }
        }
    }

    private void lookIn(long cell, int i, int limit) {
        int looks = 0;
        for (int j = buckets[bucket(cell)]; j >= 0 && looks++ < MAX_LOOKS_PER_CELL; j = next[j]) {
            boolean mine = cellOf[j] == cell && (level[j] > level[i] || j > i);
            if (mine && pairs.size() < limit && touch(i, j)) {
                pairs.add(from + i);
                pairs.add(from + j);
            }
        }
    }

    /** The farthest cell, in one direction, that can hold the centre of a neighbour. */
    private long reach(int i, int axis, int at, int direction) {
        double width = width(axis, at);
        double distance = (Math.min(width, size(i, axis)) + width) / 2 * (1 + SLACK);
        return cell(axis, at, Math.max(low[axis], Math.min(high[axis], centre(i, axis) + direction * distance)));
    }

    private double width(int axis, int at) {
        return unit[axis] * 0x1p-20 * (double) (1L << at);
    }

    private long cell(int axis, int at, double position) {
        return (long) Math.min(0x1p52, (position - low[axis]) / width(axis, at) + 0.5);
    }

    /** Cells of one block of 4 by 4 get consecutive keys, and so share a line of the processor's cache. */
    private static long key(int at, long x, long y, long z) {
        long odd = 0x9E3779B97F4A7C15L;
        long block = (((at * odd + (x >> 2)) * odd + y) * odd + (z >> 2)) * odd;
        return ((block ^ (block >>> 32)) << 4) | ((x & 3) << 2) | (z & 3);
    }

    private int bucket(long key) {
        return (int) key & (buckets.length - 1);
    }

    /** Boxes that meet only along an edge or at a corner are not neighbours. */
    private boolean touch(int a, int b) {
        int meeting = 0;
        for (int axis = 0; axis < 3; axis++) {
            double smaller = Math.min(size(a, axis), size(b, axis));
            double gap = Math.abs(centre(a, axis) - centre(b, axis)) - (size(a, axis) + size(b, axis)) / 2;
            if (gap > smaller * SLACK) return false;
            if (smaller > 0 && gap >= -smaller * SLACK) meeting++;
        }
        return meeting <= 1;
    }

    private boolean isPoint(int box) {
        return size(box, 0) + size(box, 1) + size(box, 2) == 0;
    }

    private double centre(int box, int axis) {
        return boxes[6 * box + axis];
    }

    private double size(int box, int axis) {
        return boxes[6 * box + 3 + axis];
    }
}
