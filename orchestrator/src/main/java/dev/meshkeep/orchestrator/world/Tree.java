package dev.meshkeep.orchestrator.world;

import dev.meshkeep.orchestrator.world.Node.Kind;
import dev.meshkeep.orchestrator.world.Node.Mistake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles nodes from a parser's events, within the limits on depth and number. */
final class Tree {
    static final int MAX_TEXT = 4096;
    static final String TOO_LONG = "a value has at most " + MAX_TEXT + " characters";

    private static final int MAX_DEPTH = 16;
    private static final int MAX_VALUES = 12_000_000;

    private final Deque<Node> open = new ArrayDeque<>();
    private @Nullable Node root;
    private long values;

    /** A list or mapping stays open until {@link #close}. */
    Node add(Kind kind, int line, int column, String scalar) {
        boolean nests = kind == Kind.LIST || kind == Kind.MAPPING;
        Node node = new Node(kind, line, column, scalar, nests ? new ArrayList<>() : List.of());
        if (scalar.length() > MAX_TEXT) throw node.mistake(TOO_LONG);
        attach(node);
        if (nests) open.push(node);
        if (open.size() > MAX_DEPTH) throw node.mistake("values are nested more than " + MAX_DEPTH + " deep");
        return node;
    }

    /** Adds a node, which may be an earlier one again. Its contents count towards the limit each time. */
    void attach(Node node) {
        count(node, node, 0);
        if (!open.isEmpty()) open.element().children().add(node);
        else if (root == null || root.kind() == Kind.NULL) root = node;
        else if (node.kind() != Kind.NULL)
            throw node.mistake("a second document starts here, and a file may hold only one");
    }

    private void count(Node node, Node blamed, int depth) {
        if (++values > MAX_VALUES || depth > MAX_DEPTH) {
            throw blamed.mistake("a file holds at most " + MAX_VALUES + " values, " + MAX_DEPTH + " deep");
        }
        for (Node child : node.children()) count(child, blamed, depth + 1);
    }

    Node close() {
        return open.pop();
    }

    Node root() {
        if (root == null || root.kind() == Kind.NULL) throw new Mistake(1, 1, "the file is empty");
        return root;
    }
}
