package dev.meshkeep.orchestrator.world;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value in a JSON or YAML file, with its place. A scalar keeps the text that was typed, so the ids {@code 007} and
 * {@code no} stay as they are.
 *
 * @param children a list's entries, or a mapping's keys and values in turn
 */
record Node(Kind kind, int line, int column, String scalar, List<Node> children) {
    private static final int MAX_NUMBER_LENGTH = 100;
    private static final int MAX_QUOTED = 60;

    enum Kind {
        NULL,
        SCALAR,
        LIST,
        MAPPING
    }

    /** A mistake at a place. The message lacks the file's name. */
    static final class Mistake extends RuntimeException {
        private static final long serialVersionUID = 1;

        Mistake(int line, int column, @Nullable String cause) {
            super("line %d, column %d: %s".formatted(line, column, cause));
        }
    }

    Mistake mistake(@Nullable String cause) {
        return new Mistake(line, column, cause);
    }

    /** Builds a value whose constructor has rules of its own, and blames this node if it refuses. */
    <T> T checked(Supplier<T> build) {
        try {
            return build.get();
        } catch (IllegalArgumentException e) {
            throw mistake(e.getMessage());
        }
    }

    <T> T text(String what, Function<String, T> parse) {
        if (kind != Kind.SCALAR) throw mistake(what + " must be text");
        return checked(() -> parse.apply(scalar));
    }

    double number(String what) {
        try {
            if (kind == Kind.SCALAR && scalar.length() <= MAX_NUMBER_LENGTH) {
                return new BigDecimal(scalar.strip()).doubleValue();
            }
        } catch (NumberFormatException e) {
            throw mistake(what + " must be a number such as 64 or 0.5, not " + quote(scalar));
        }
        throw mistake(what + " must be a number");
    }

    List<Node> list(String what) {
        if (kind != Kind.LIST) throw mistake(what + " must be a list");
        return children;
    }

    /** Refuses a field that is unknown or given twice: either would otherwise be lost without a word. */
    Fields fields(String what, List<String> known) {
        if (kind != Kind.MAPPING) throw mistake(what + " must have fields: " + String.join(", ", known));
        Map<String, Node> values = new HashMap<>();
        for (int i = 0; i < children.size(); i += 2) {
            Node key = children.get(i);
            String name = switch (key.scalar) {
                case "centre" -> "center";
                case "utilisation" -> "utilization";
                default -> key.scalar;
            };
            if (!known.contains(name)) {
                throw key.mistake(
                        "%s has no field %s; it has %s".formatted(what, quote(key.scalar), String.join(", ", known)));
            }
            if (values.put(name, children.get(i + 1)) != null) throw key.mistake(name + " is given twice");
        }
        values.values().removeIf(value -> value.kind == Kind.NULL);
        return new Fields(this, what, values);
    }

    static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    /** A mapping's values by name. A null counts as absent. */
    record Fields(Node node, String what, Map<String, Node> values) {
        Node required(String name) {
            Node value = values.get(name);
            if (value == null) throw node.mistake(what + " needs the field " + name);
            return value;
        }

        <T extends @Nullable Object> T optional(String name, Function<Node, T> read, T absent) {
            Node value = values.get(name);
            return value == null ? absent : read.apply(value);
        }

        List<Node> optionalList(String name) {
            return optional(name, value -> value.list(name), List.of());
        }
    }
}
