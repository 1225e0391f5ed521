package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.world.Node.Fields;
import dev.meshkeep.orchestrator.world.Node.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The containers that a game authored: YAML if the file's name ends in {@code .yaml} or {@code .yml}, else JSON.
 *
 * <pre>
 * containers:
 *   - {id: harbour, center: [32, 0, 32], size: [64, 64, 64], hint: "x2,seam=0.5"}
 *   - {id: vault, scope: dungeon/1, center: [0, 0, 0], size: 32}
 * </pre>
 */
public final class WorldFile {
    static final List<String> FIELDS = List.of("id", "scope", "center", "size", "hint");
    private static final List<String> AXES = List.of("x", "y", "z");

    private WorldFile() {}

    /**
     * The file's containers in its order, unowned and unmeasured.
     *
     * @throws IllegalArgumentException naming the file, the line and the mistake
     */
    public static List<ContainerState> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Document.read(file.toString(), in, WorldFile::world);
        }
    }

    private static List<ContainerState> world(Node root) {
        Node list = root;
        if (root.kind() != Kind.LIST) {
            Fields fields = root.fields("a world", List.of("version", "containers"));
            Document.checkVersion(fields);
            list = fields.required("containers");
        }
        Map<String, Node> ids = new HashMap<>();
        return entries(list, "containers", Snapshot.MAX_CONTAINERS).stream()
                .map(node -> container(node.fields("a container", FIELDS), ids))
                .toList();
    }

    static List<Node> entries(Node list, String what, int limit) {
        if (list.list(what).size() > limit) throw list.mistake("a mesh has at most " + limit + " " + what);
        return list.children();
    }

    static ContainerState container(Fields fields, Map<String, Node> ids) {
        String id = uniqueId(fields, ids);
        double[] centre = vector(fields.required("center"), "center");
        Node sizeNode = fields.required("size");
        double[] size = sizeNode.kind() == Kind.SCALAR ? cube(sizeNode.number("size")) : vector(sizeNode, "size");
        fields.required("center").checked(() -> new Box(centre[0], centre[1], centre[2], 0, 0, 0));
        return ContainerState.of(
                id,
                fields.optional("scope", node -> node.text("scope", Names::scope), ""),
                sizeNode.checked(() -> new Box(centre[0], centre[1], centre[2], size[0], size[1], size[2])),
                fields.optional("hint", node -> node.text("hint", Hint::parse), Hint.NONE));
    }

    static String uniqueId(Fields fields, Map<String, Node> ids) {
        Node node = fields.required("id");
        String id = node.text("id", Names::id);
        Node first = ids.putIfAbsent(id, node);
        if (first != null) {
            throw node.mistake("duplicate id %s, first used at line %d, column %d"
                    .formatted(Node.quote(id), first.line(), first.column()));
        }
        return id;
    }

    private static double[] cube(double side) {
        return new double[] {side, side, side};
    }

    private static double[] vector(Node node, String what) {
        List<Node> parts = node.kind() == Kind.MAPPING
                ? AXES.stream().map(node.fields(what, AXES)::required).toList()
                : node.children();
        if (parts.size() != 3) throw node.mistake(what + " must be three numbers: [x, y, z]");
        return parts.stream().mapToDouble(part -> part.number(what)).toArray();
    }
}
