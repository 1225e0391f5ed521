package dev.meshkeep.orchestrator.planner;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which containers of a snapshot the planner keeps on one worker. It is worked out at the first question. For one thread. */
public final class Bundles {
    /** Its label says what binds it, such as {@code affinity group keep}. */
    public record Bundle(String label, List<String> containers) {}

    private final Snapshot snapshot;
    private @Nullable Map<String, Bundle> byContainer;

    public Bundles(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** A container that is bound to no other is a bundle by itself. */
    public Bundle of(String container) {
        if (byContainer == null) byContainer = bind(new Mesh(snapshot));
        return byContainer.getOrDefault(container, new Bundle(container, List.of(container)));
    }

    /** The containers that hints put into each group. */
    public Map<String, List<ContainerState>> byHint() {
        return snapshot.containers().stream()
                .filter(container -> !container.hint().group().isEmpty())
                .collect(Collectors.groupingBy(
                        container -> container.hint().group(), TreeMap::new, Collectors.toList()));
    }

    private Map<String, Bundle> bind(Mesh mesh) {
        Items items = new Items(mesh, snapshot.bindings());
        Map<String, Bundle> bundles = new HashMap<>();
        for (int item = 0; item < items.count; item++) {
            if (items.size(item) == 1) continue;
            Bundle bundle = new Bundle(
                    items.label(item),
                    Arrays.stream(items.members(item))
                            .mapToObj(c -> mesh.containers[c].id())
                            .toList());
            bundle.containers().forEach(container -> bundles.put(container, bundle));
        }
        return bundles;
    }
}
