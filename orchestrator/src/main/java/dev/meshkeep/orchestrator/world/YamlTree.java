package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Kind;
import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads YAML from SnakeYAML's events. Jackson's YAML parser would give an alias's name in place of its value. */
final class YamlTree {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private final Tree tree = new Tree();
    private final Map<String, Node> anchors = new HashMap<>();
    private final Deque<NodeEvent> open = new ArrayDeque<>();
    private int line = 1;
    private int column = 1;

    private YamlTree() {}

    static Node read(byte[] bytes) throws IOException {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        YamlTree yaml = new YamlTree();
        YamlText text = new YamlText(new UnicodeReader(new ByteArrayInputStream(bytes)));
        try {
            for (Event event : new Yaml(options).parse(text)) {
                text.madeProgress(event.getStartMark().getLine() + 1);
                yaml.take(event);
            }
        } catch (MarkedYAMLException e) {
            throw text.explain(e);
        } catch (NumberFormatException e) {
            // SnakeYAML gives no place for this, so the last value that it read stands in.
            throw new Mistake(yaml.line, yaml.column, "not YAML: an escape after this place names no character");
        } catch (YAMLException e) {
            throw new IOException(
                    e.getCause() instanceof CharacterCodingException ? "it is not UTF-8 text" : e.getMessage(), e);
        }
        return yaml.tree.root();
    }

    private void take(Event event) {
        line = event.getStartMark().getLine() + 1;
        column = event.getStartMark().getColumn() + 1;
        if (event instanceof CollectionEndEvent) {
            Node node = tree.close();
            merge(node);
            name(node, open.pop());
        } else if (event instanceof AliasEvent alias) {
            Node node = anchors.get(alias.getAnchor());
            if (node == null) throw new Mistake(line, column, "no anchor is named " + Node.quote(alias.getAnchor()));
            tree.attach(node);
        } else if (event instanceof NodeEvent start) {
            Node node =
                    tree.add(kind(start), line, column, start instanceof ScalarEvent scalar ? scalar.getValue() : "");
            if (start instanceof ScalarEvent) name(node, start);
            else open.push(start);
        }
    }

    /** A node is named only once it is complete, so none can contain itself. */
    private void name(Node node, NodeEvent start) {
        if (start.getAnchor() != null) anchors.put(start.getAnchor(), node);
    }

    private static Kind kind(NodeEvent event) {
        if (event instanceof ScalarEvent scalar) {
            return scalar.isPlain() && NULLS.contains(scalar.getValue()) ? Kind.NULL : Kind.SCALAR;
        }
        return event.is(Event.ID.MappingStart) ? Kind.MAPPING : Kind.LIST;
    }

    /** Replaces {@code <<: *defaults} with the fields of {@code defaults} that the mapping lacks. */
    private static void merge(Node node) {
        if (node.kind() != Kind.MAPPING) return;
        List<Node> fields = node.children();
        Set<String> own = new HashSet<>();
        int at = -1;
        for (int i = 0; i < fields.size(); i += 2) {
            own.add(fields.get(i).scalar());
            if (fields.get(i).scalar().equals("<<")) at = i;
        }
        if (at < 0) return;
        Node key = fields.remove(at);
        Node value = fields.remove(at);
        for (Node defaults : value.kind() == Kind.LIST ? value.children() : List.of(value)) {
            if (defaults.kind() != Kind.MAPPING) throw key.mistake("<< must name another mapping");
            for (int i = 0; i < defaults.children().size(); i += 2) {
                if (own.add(defaults.children().get(i).scalar()))
                    fields.addAll(defaults.children().subList(i, i + 2));
            }
        }
    }
}
