package dev.meshkeep.checkpoint.history;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entries of a state, by name and type wherever the game declared them, and as base64 elsewhere. */
public final class State {
    /** One entry. Its value is what JSON has: see {@link Shapes}. */
    public record Field(String name, String type, @Nullable Object value, boolean declared) {}

    private static final Shape OPAQUE = new Shape(ShapeKind.OPAQUE, List.of(), List.of());
    private static final Shape INT = new Shape(ShapeKind.INT, List.of(), List.of());

    private final Map<String, byte[]> entries;
    private final @Nullable TypeInfo type;
    private final String problem;

    private State(Map<String, byte[]> entries, @Nullable TypeInfo type, String problem) {
        this.entries = entries;
        this.type = type;
        this.problem = problem;
    }

    /** Parses an entity's state.
     *
     * @param typeAtVersion the layout to use for a state that was saved at some version of its type */
    public static State of(Entity entity, Function<Integer, @Nullable TypeInfo> typeAtVersion) {
        try {
            Map<String, byte[]> entries = StateBlob.parse(StateBlob.bytesOf(entity.getState()));
            byte[] marked = entries.get(StateBlob.VERSION_ENTRY);
            int version = marked == null ? 1 : Codecs.INT.decode(marked);
            TypeInfo type = typeAtVersion.apply(version);
            return new State(
                    entries,
                    type,
                    type == null || type.getVersion() == version
                            ? ""
                            : "it was saved by version %d of %s, and only the layout of version %d is known"
                                    .formatted(version, type.getName(), type.getVersion()));
        } catch (StateException e) {
            return new State(Map.of(), null, "it is not a list of named entries: " + e.getMessage());
        }
    }

    /** Why the fields may not show the state as the game reads it, or empty. */
    public String problem() {
        return problem;
    }

    public List<Field> fields() {
        return entries.entrySet().stream()
                .map(entry -> field(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** The blob with some entries set. Null removes an entry, unless it is a value of the entry's type. */
    public byte[] with(Map<String, ? extends @Nullable Object> values) {
        if (!problem.isEmpty())
            throw new IllegalArgumentException("the state cannot be edited by field, since " + problem);
        Map<String, byte[]> changed = new LinkedHashMap<>(entries);
        values.forEach((name, value) -> {
            Shape shape = shapeOf(name);
            if (shape == null && !entries.containsKey(name)) {
                Set<String> known = new TreeSet<>(entries.keySet());
                if (type != null) known.addAll(type.getEntries().keySet());
                throw new IllegalArgumentException("there is no field %s; there are %s".formatted(name, known));
            }
            if (value == null && (shape == null || shape.getKind() != ShapeKind.NULLABLE)) {
                changed.remove(name);
            } else {
                changed.put(name, encode(name, Objects.requireNonNullElse(shape, OPAQUE), value));
            }
        });
        return StateBlob.of(changed);
    }

    byte @Nullable [] bytesOf(String name) {
        return entries.get(name);
    }

    @SuppressWarnings("NullAway") // The codec of a nullable takes null.
    private static byte[] encode(String name, Shape shape, @Nullable Object value) {
        try {
            byte[] bytes = Shapes.codecOf(shape).encode(value);
            if (!isFinite(Shapes.codecOf(shape).decode(bytes)))
                throw new IllegalArgumentException(value + " is out of range");
            return bytes;
        } catch (IllegalArgumentException e) {
            String kind = shape.getKind() == ShapeKind.OPAQUE
                    ? "takes base64, since no worker has declared its layout"
                    : "is of type " + nameOf(shape);
            throw new IllegalArgumentException("the field %s %s: %s".formatted(name, kind, e.getMessage()), e);
        }
    }

    private static boolean isFinite(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) return map.values().stream().allMatch(State::isFinite);
        if (value instanceof List<?> list) return list.stream().allMatch(State::isFinite);
        return !(value instanceof Number number) || Double.isFinite(number.doubleValue());
    }

    private Field field(String name, byte[] bytes) {
        Shape shape = shapeOf(name);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        if (shape == null) return new Field(name, nameOf(OPAQUE), base64, false);
        try {
            return new Field(name, nameOf(shape), Shapes.codecOf(shape).decode(bytes), true);
        } catch (StateException e) {
            return new Field(name, "not a valid " + nameOf(shape), base64, false);
        }
    }

    private @Nullable Shape shapeOf(String name) {
        if (name.equals(StateBlob.VERSION_ENTRY)) return INT;
        return type == null ? null : type.getEntries().get(name);
    }

    private static String nameOf(Shape shape) {
        String kind = shape.getKind().name().toLowerCase(Locale.ROOT);
        return shape.getParts().isEmpty() || shape.getKind() == ShapeKind.RECORD
                ? kind
                : shape.getParts().stream().map(State::nameOf).collect(Collectors.joining(", ", kind + "<", ">"));
    }
}
