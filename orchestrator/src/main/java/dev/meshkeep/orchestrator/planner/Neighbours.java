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

    private final Box[] boxes;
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
        boxes = new Box[to - from];
        Arrays.setAll(boxes, i -> containers[from + i].box());
        level = new int[boxes.length];
        next = new int[boxes.length];
        cellOf = new long[boxes.length];
        buckets = Ints.filled(Integer.highestOneBit(boxes.length) * 4, -1);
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
        for (int i = 0; i < boxes.length; i++) {
            if (!boxes[i].isPoint()) file(i);
        }
        for (int i = 0; i < boxes.length; i++) {
            if (boxes[i].isPoint()) continue;
            int limit = pairs.size() + 2 * MAX_PAIRS_PER_BOX;
            for (long rest = levelsInUse >> level[i] << level[i]; rest != 0; rest &= rest - 1) {
                lookAround(i, Long.numberOfTrailingZeros(rest), limit);
            }
        }
    }

    /** The finest grid has the proportions of a typical box, so tall columns do not crowd into one cell. */
    private void measure(int axis) {
        double[] sample = new double[Math.min(boxes.length, 63)];
        Arrays.setAll(sample, i -> boxes[(int) ((long) i * boxes.length / sample.length)].size(axis));
        Arrays.sort(sample);
        int firstPositive = 0;
        while (firstPositive < sample.length && sample[firstPositive] == 0) firstPositive++;
        unit[axis] = firstPositive == sample.length ? 1 : sample[(firstPositive + sample.length - 1) / 2];
        low[axis] = Double.MAX_VALUE;
        high[axis] = -Double.MAX_VALUE;
        for (Box box : boxes) {
            low[axis] = Math.min(low[axis], box.centre(axis));
            high[axis] = Math.max(high[axis], box.centre(axis));
        }
    }

    private void file(int i) {
        Box box = boxes[i];
        double scale = Math.max(box.sizeX() / unit[0], Math.max(box.sizeY() / unit[1], box.sizeZ() / unit[2]));
        // Levels start at 2^-20 of the typical size.
        int at = Math.max(0, Math.min(LEVELS, Math.getExponent(Math.nextDown(scale)) + 21));
        level[i] = at;
        levelsInUse |= 1L << at;
        cellOf[i] = key(at, cell(0, at, box.x()), cell(1, at, box.y()), cell(2, at, box.z()));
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
            if (mine && pairs.size() < limit && touch(boxes[i], boxes[j])) {
                pairs.add(from + i);
                pairs.add(from + j);
            }
        }
    }

    /** The farthest cell, in one direction, that can hold the centre of a neighbour. */
    private long reach(int i, int axis, int at, int direction) {
        double width = width(axis, at);
        double distance = (Math.min(width, boxes[i].size(axis)) + width) / 2 * (1 + SLACK);
        return cell(axis, at, Math.max(low[axis], Math.min(high[axis], boxes[i].centre(axis) + direction * distance)));
    }

    private double width(int axis, int at) {
        return unit[axis] * 0x1p-20 * (double) (1L << at);
    }

    private long cell(int axis, int at, double position) {
        return (long) Math.min(0x1p52, (position - low[axis]) / width(axis, at) + 0.5);
    }

    private static long key(int at, long x, long y, long z) {
        long odd = 0x9E3779B97F4A7C15L;
        return (((at * odd + x) * odd + y) * odd + z) * odd;
    }

    private int bucket(long key) {
        return (int) (key >>> 40) & (buckets.length - 1);
    }

    /** Boxes that meet only along an edge or at a corner are not neighbours. */
    private static boolean touch(Box a, Box b) {
        int meeting = 0;
        for (int axis = 0; axis < 3; axis++) {
            double smaller = Math.min(a.size(axis), b.size(axis));
            double gap = Math.abs(a.centre(axis) - b.centre(axis)) - (a.size(axis) + b.size(axis)) / 2;
            if (gap > smaller * SLACK) return false;
            if (smaller > 0 && gap >= -smaller * SLACK) meeting++;
        }
        return meeting <= 1;
    }
}
