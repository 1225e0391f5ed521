package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.planner.Binding;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import dev.meshkeep.orchestrator.world.Node.Fields;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the input of {@code meshkeep plan}: a file that someone typed, or what {@link SnapshotWriter} wrote. */
public final class SnapshotFile {
    private static final List<String> CONTAINER_FIELDS = Stream.concat(
                    WorldFile.FIELDS.stream(), Stream.of("owner", "utilization", "movingTo", "pinnedTo", "carrier"))
            .toList();

    private final Map<String, Node> containerIds = new HashMap<>();
    private final Map<String, Node> workerIds = new HashMap<>();

    private SnapshotFile() {}

    /**
     * Reads YAML if {@code name} ends in {@code .yaml} or {@code .yml}, else JSON.
     *
     * @throws IllegalArgumentException naming the file, the line and the mistake
     */
    public static Snapshot read(String name, InputStream in) {
        return Document.read(name, in, new SnapshotFile()::snapshot);
    }

    private Snapshot snapshot(Node root) {
        Fields fields =
                root.fields("a snapshot", List.of("version", "workers", "containers", "cohesion", "portals", "holds"));
        Document.checkVersion(fields);
        List<WorkerState> workers =
                WorldFile.entries(fields.required("workers"), "workers", Snapshot.MAX_WORKERS).stream()
                        .map(this::worker)
                        .toList();
        List<Node> carriers = new ArrayList<>();
        List<ContainerState> containers =
                WorldFile.entries(fields.required("containers"), "containers", Snapshot.MAX_CONTAINERS).stream()
                        .map(node -> container(node, carriers))
                        .toList();
        carriers.forEach(this::known);
        List<Binding> bindings = Stream.concat(
                        fields.optionalList("cohesion").stream().map(this::group),
                        fields.optionalList("portals").stream().map(this::portal))
                .toList();
        return new Snapshot(
                workers,
                containers,
                bindings,
                fields.optionalList("holds").stream().map(this::hold).toList());
    }

    private WorkerState worker(Node node) {
        Fields fields = node.fields("a worker", List.of("id", "capacity", "state", "measured"));
        String id = WorldFile.uniqueId(fields, workerIds);
        double capacity = fields.optional("capacity", value -> value.number("capacity"), 1.0);
        Mode mode = fields.optional("state", value -> value.text("state", SnapshotFile::mode), Mode.ACTIVE);
        boolean measured = fields.optional("measured", value -> value.text("measured", SnapshotFile::flag), true);
        return fields.optional("capacity", value -> value, node)
                .checked(() -> new WorkerState(id, capacity, mode, measured));
    }

    private static Mode mode(String text) {
        return Stream.of(Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(text))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("state must be active, cordoned or draining"));
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("measured must be true or false");
        };
    }

    private ContainerState container(Node node, List<Node> carriers) {
        Fields fields = node.fields("a container", CONTAINER_FIELDS);
        String carrier = reference(fields, "carrier");
        if (carrier != null) carriers.add(fields.required("carrier"));
        ContainerState container = WorldFile.container(fields, containerIds)
                .withOwner(reference(fields, "owner"))
                .withMoveTo(reference(fields, "movingTo"))
                .withPin(reference(fields, "pinnedTo"))
                .withCarrier(carrier);
        return fields.optional(
                "utilization",
                value -> value.checked(() -> container.withUtilization(value.number("utilization"))),
                container);
    }

    private static @Nullable String reference(Fields fields, String name) {
        String id =
                fields.optional(name, value -> value.text(name, text -> text.isEmpty() ? text : Names.id(text)), "");
        return id.isEmpty() ? null : id;
    }

    private Binding group(Node node) {
        Fields fields = node.fields("a cohesion group", List.of("group", "containers"));
        double group = fields.required("group").number("group");
        if (group < 0 || group > 0xFFFF_FFFFL || group != Math.rint(group)) {
            throw fields.required("group").mistake("group must be a whole number from 1 to 4294967295, or 0 for none");
        }
        return Binding.cohesion((long) group, members(fields));
    }

    private Binding portal(Node node) {
        Fields fields = node.fields("a portal", List.of("name", "containers"));
        return Binding.portal(fields.required("name").text("name", name -> name), members(fields));
    }

    private List<String> members(Fields fields) {
        return fields.required("containers").list("containers").stream()
                .map(this::known)
                .toList();
    }

    private Hold hold(Node node) {
        Fields fields = node.fields("a hold", List.of("container", "seconds"));
        String container = known(fields.required("container"));
        Node seconds = fields.required("seconds");
        return seconds.checked(() -> new Hold(container, seconds.number("seconds")));
    }

    private String known(Node node) {
        String id = node.text("a container's id", text -> text);
        if (!containerIds.containsKey(id)) throw node.mistake("no container has the id " + Node.quote(id));
        return id;
    }
}
