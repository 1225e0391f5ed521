package dev.meshkeep.history.versions;

import static dev.meshkeep.state.Shapes.nameOf;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.state.StoredValue;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of a state, by name and type wherever the game declared them, and as base64 elsewhere. */
public final class State {
    /** One entry. Its value is what JSON has: see {@link Shapes}. */
    public record Field(String name, String type, @Nullable Object value, boolean declared) {}

    /** Stands for the value of an entry that a state is not to have. */
    public enum Absent {
        ENTRY
    }

    private static final Shape OPAQUE = Shapes.plain(ShapeKind.OPAQUE);

    private final Supplier<StoredState> parser;
    private final StoredState stored;

    /** The schemas of its type at its version, the latest first. */
    private final List<StateSchema> schemas;

    private final String problem;

    private State(Supplier<StoredState> parser, List<StateSchema> ofType, String problem) {
        this.parser = parser;
        this.stored = parser.get();
        this.schemas = ofType.stream()
                .filter(schema -> schema.version() == stored.version())
                .toList();
        this.problem = problem;
    }

    /** Parses an entity's state by the schemas that it points to. */
    public static State of(Entity entity, SchemaCatalog catalog) {
        String type = entity.getTypeName();
        byte[] blob = StateBlob.bytesOf(entity.getState());
        // Its own copy, since the catalog goes on changing.
        SchemaCatalog own = catalog.narrowedTo(type, Stamp.schemasOf(entity.getState()));
        List<StateSchema> ofType = new ArrayList<>(own.of(type));
        Collections.reverse(ofType);
        Optional.ofNullable(own.baselineOf(type)).ifPresent(ofType::add);
        try {
            return new State(() -> StoredState.parse(blob, type, own), ofType, "");
        } catch (StateException e) {
            return new State(
                    () -> StoredState.parse(new byte[0], type, own), List.of(), "it cannot be read: " + e.getMessage());
        }
    }

    /** Why the fields may not show the state as the game reads it, or empty. */
    public String problem() {
        return problem;
    }

    /** Whether it has an entry, or may be given one, of which only the bytes are known. */
    public boolean isOpaque(String name) {
        Shape shape = shapeOf(name);
        return shape == null ? stored.values().containsKey(name) : Shapes.isOpaque(shape);
    }

    public List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        stored.values().forEach((name, value) -> fields.add(field(name, value.bytes())));
        if (stored.version() > 1) fields.add(new Field(StateBlob.VERSION_ENTRY, "int", stored.version(), true));
        return fields;
    }

    /** Whether null is a value of an entry: in its own shape or in the latest build's, or as a text that the game saved so. */
    public boolean isNullable(String name) {
        StoredValue value = stored.values().get(name);
        if (value != null && field(name, value.bytes()).value() == null) return true;
        return Stream.of(shapeOf(name), latestShapeOf(name))
                .anyMatch(shape -> shape != null && shape.getKind() == ShapeKind.NULLABLE);
    }

    /** The blob with some entries set, or removed if their value is {@link Absent}. */
    public byte[] with(Map<String, ? extends @Nullable Object> values) {
        if (!problem.isEmpty())
            throw new IllegalArgumentException("the state cannot be edited by field, since " + problem);
        StoredState changed = parser.get();
        values.forEach((name, value) -> {
            Shape shape = shapeOf(name);
            if (shape == null && !stored.values().containsKey(name)) {
                Set<String> known = new TreeSet<>(stored.values().keySet());
                schemas.forEach(
                        schema -> known.addAll(schema.info().getEntries().keySet()));
                throw new IllegalArgumentException("there is no field %s; there are %s".formatted(name, known));
            }
            if (value instanceof Absent) {
                changed.values().remove(name);
            } else if (value == null && !isNullable(name)) {
                throw new IllegalArgumentException(
                        "the field %s cannot be null; to remove it, so that it loads as its default, name it in \"remove\" (--remove)"
                                .formatted(name));
            } else {
                changed.values().put(name, encode(name, value));
            }
        });
        return changed.toBlob();
    }

    /** A value for an entry: in the entry's own shape or, if that cannot hold it, in the latest build's. */
    public StoredValue encode(String name, @Nullable Object value) {
        Shape shape = shapeOf(name);
        if (shape == null) return StoredValue.unlabelled(encode(name, OPAQUE, value));
        try {
            return StoredValue.of(encode(name, shape, value), shape);
        } catch (IllegalArgumentException e) {
            Shape latest = latestShapeOf(name);
            if (latest == null || latest.equals(shape)) throw e;
            return StoredValue.of(encode(name, latest, value), latest);
        }
    }

    byte @Nullable [] bytesOf(String name) {
        if (name.equals(StateBlob.VERSION_ENTRY)) return Codecs.INT.encode(stored.version());
        StoredValue value = stored.values().get(name);
        return value == null ? null : value.bytes();
    }

    @SuppressWarnings("NullAway") // The codec of a nullable takes null.
    static byte[] encode(String name, Shape shape, @Nullable Object value) {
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

    /** The layout of an entry, if any is known. */
    public @Nullable Shape shapeOf(String name) {
        StoredValue value = stored.values().get(name);
        Shape shape = value == null ? null : value.likelyShape();
        return shape == null ? latestShapeOf(name) : shape;
    }

    private @Nullable Shape latestShapeOf(String name) {
        return schemas.stream()
                .flatMap(schema -> Stream.ofNullable(schema.shapeOf(name)))
                .findFirst()
                .orElse(null);
    }
}
