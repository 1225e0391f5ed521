package dev.meshkeep.orchestrator.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Orders containers by scope and along a Hilbert curve. Any run of the order is a compact area, and it is the same
 * however the snapshot listed them, so positions in it can break every tie.
 */
final class Curve {
    private static final int SIDE = 1 << 16;
    private static final int DEPTH_BITS = 10;
    private static final int INDEX_BITS = 20;

    private Curve() {}

    static ContainerState[] order(List<ContainerState> containers) {
        Map<String, List<ContainerState>> scopes = new HashMap<>();
        for (ContainerState container : containers) {
            scopes.computeIfAbsent(container.scope(), scope -> new ArrayList<>())
                    .add(container);
        }
        ContainerState[] ordered = new ContainerState[containers.size()];
        int filled = 0;
        for (List<ContainerState> scope : new TreeMap<>(scopes).values()) {
            long[] keys = keys(scope);
            Arrays.sort(keys);
            int run = 0;
            for (int i = 0; i < keys.length; i++) {
                ordered[filled + i] = scope.get((int) (keys[i] & ((1 << INDEX_BITS) - 1)));
                if (i + 1 == keys.length || keys[i + 1] >> INDEX_BITS != keys[i] >> INDEX_BITS) {
                    if (i > run) {
                        Arrays.sort(ordered, filled + run, filled + i + 1, Comparator.comparing(ContainerState::id));
                    }
                    run = i + 1;
                }
            }
            filled += keys.length;
        }
        return ordered;
    }

    /** The curve runs over the scope's two widest axes, and the third orders each column. */
    private static long[] keys(List<ContainerState> scope) {
        double[] low = {Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE};
        double[] span = {-Double.MAX_VALUE, -Double.MAX_VALUE, -Double.MAX_VALUE};
        double cell = Double.MAX_VALUE;
        for (ContainerState container : scope) {
            Box box = container.box();
            for (int axis = 0; axis < 3; axis++) {
                low[axis] = Math.min(low[axis], box.centre(axis));
                span[axis] = Math.max(span[axis], box.centre(axis));
            }
            cell = box.sizeX() > 0 ? Math.min(cell, box.sizeX()) : cell;
        }
        for (int axis = 0; axis < 3; axis++) span[axis] -= low[axis];
        int thin = span[1] <= span[0] && span[1] <= span[2] ? 1 : span[2] <= span[0] ? 2 : 0;
        int u = thin == 0 ? 1 : 0;
        int v = thin == 2 ? 1 : 2;
        double widest = Math.max(Math.max(span[u], span[v]), Double.MIN_NORMAL);
        cell = Math.max(Math.min(cell, widest), widest / (SIDE - 1));
        int side = Math.min(SIDE, Integer.highestOneBit((int) Math.round(widest / cell)) * 2);
        long[] keys = new long[scope.size()];
        for (int i = 0; i < keys.length; i++) {
            Box box = scope.get(i).box();
            long along = hilbert(side, (int) Math.round((box.centre(u) - low[u]) / cell), (int)
                    Math.round((box.centre(v) - low[v]) / cell));
            long depth = (long) ((box.centre(thin) - low[thin]) / widest * ((1 << DEPTH_BITS) - 1));
            keys[i] = (((along << DEPTH_BITS) | depth) << INDEX_BITS) | i;
        }
        return keys;
    }

    private static long hilbert(int side, int x, int y) {
        long distance = 0;
        for (int half = side / 2; half > 0; half /= 2) {
            int right = (x & half) == 0 ? 0 : 1;
            int up = (y & half) == 0 ? 0 : 1;
            distance = distance * 4 + ((3 * right) ^ up);
            if (up == 0) {
                int mirroredX = x ^ -right;
                x = y ^ -right;
                y = mirroredX;
            }
        }
        return distance;
    }
}
