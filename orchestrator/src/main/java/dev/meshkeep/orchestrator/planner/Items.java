package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The units that the planner deals: containers merged by cohesion groups, portal links, affinity groups and carriers.
 * They are numbered along the curve.
 */
final class Items {
    /**
     * Below this mean utilization, measurements are mostly noise. The shortfall is shared out among the containers, so a
     * quiet mesh is balanced by their number, and stays still.
     */
    private static final double QUIET = 0.05;

    final int count;
    final int[] itemOf;
    /** Utilization on a worker of capacity 1, for reports. */
    final double[] load;
    /** What is balanced: the load, plus the share of a quiet mesh's shortfall. Never zero. */
    final double[] weight;

    private final Mesh mesh;
    private final int[] parent;
    private final int[] start;
    private final int[] members;
    private final @Nullable String[] label;

    Items(Mesh mesh, List<Binding> bindings) {
        this.mesh = mesh;
        int containers = mesh.containers.length;
        parent = new int[containers];
        Arrays.setAll(parent, c -> c);
        Map<String, Integer> groups = bind(bindings);
        itemOf = new int[containers];
        int found = 0;
        for (int c = 0; c < containers; c++) itemOf[c] = root(c) == c ? found++ : itemOf[root(c)];
        count = found;
        start = new int[count + 1];
        for (int item : itemOf) start[item + 1]++;
        for (int item = 0; item < count; item++) start[item + 1] += start[item];
        members = new int[containers];
        int[] free = start.clone();
        for (int c = 0; c < containers; c++) members[free[itemOf[c]]++] = c;
        label = new String[count];
        // In reverse order of name, so that an affinity group names an item before a cohesion group or a portal does.
        new TreeMap<>(groups).descendingMap().forEach((name, c) -> label[itemOf[c]] = name);
        load = new double[count];
        weight = new double[count];
        weigh();
    }

    /** Merges what is bound. Returns a member of each group that has several. */
    private Map<String, Integer> bind(List<Binding> bindings) {
        Map<String, Integer> first = new HashMap<>();
        Map<String, Integer> groups = new HashMap<>();
        for (Binding binding : bindings) {
            String name = binding.label();
            for (String id : binding.containers()) join(name, mesh.container(id), first, groups);
        }
        for (int c = 0; c < parent.length; c++) {
            ContainerState container = mesh.containers[c];
            String group = container.hint().group();
            if (!group.isEmpty()) join("affinity group " + group, c, first, groups);
            int carrier = mesh.container(container.carrier());
            if (carrier != NONE && mesh.pin[c] == NONE) union(c, carrier);
        }
        return groups;
    }

    private void join(String group, int container, Map<String, Integer> first, Map<String, Integer> groups) {
        Integer other = container == NONE ? null : first.putIfAbsent(group, container);
        if (other != null && other != container) {
            union(container, other);
            groups.put(group, container);
        }
    }

    private void union(int a, int b) {
        int rootA = root(a);
        int rootB = root(b);
        parent[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    }

    private int root(int c) {
        while (parent[c] != c) {
            parent[c] = parent[parent[c]];
            c = parent[c];
        }
        return c;
    }

    private void weigh() {
        double capacity =
                Arrays.stream(mesh.workers).mapToDouble(WorkerState::capacity).sum();
        double total = 0;
        double factors = 0;
        for (int c = 0; c < itemOf.length; c++) {
            total += mesh.load[c];
            factors += mesh.hint[c].cost();
        }
        double topUp = Math.max(QUIET * capacity - total, total * 1e-9) / factors;
        for (int c = 0; c < itemOf.length; c++) {
            load[itemOf[c]] += mesh.load[c];
            weight[itemOf[c]] += mesh.load[c] + topUp * mesh.hint[c].cost();
        }
    }

    int size(int item) {
        return start[item + 1] - start[item];
    }

    int member(int item, int index) {
        return members[start[item] + index];
    }

    int[] members(int item) {
        return Arrays.copyOfRange(members, start[item], start[item + 1]);
    }

    /** What binds an item of several containers, such as {@code affinity group keep}. */
    String label(int item) {
        String name = label[item];
        return name != null ? name : "the carrier group of " + mesh.containers[member(item, 0)].id();
    }

    boolean isAffinityGroup(int item) {
        return label(item).startsWith("affinity");
    }
}
