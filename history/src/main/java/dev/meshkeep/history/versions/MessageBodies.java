package dev.meshkeep.history.versions;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.state.StoredValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns JSON's values into the body of a message, by the shapes that workers have declared for its type, and back. */
public final class MessageBodies {
    /** The one entry of a body that is no record. */
    private static final String VALUE = "value";

    private MessageBodies() {}

    /**
     * Uses the latest schema that the value fits, so that a backend need not be deployed together with the game.
     *
     * @param version only a schema of this version, if one is given
     * @throws IllegalArgumentException with what the latest one has against it
     */
    public static ByteBuffer encode(
            String type, @Nullable Integer version, @Nullable Object body, SchemaCatalog catalog) {
        List<StateSchema> schemas = new ArrayList<>(catalog.of(MessageRecords.bodyType(type)));
        if (version != null) schemas.removeIf(schema -> schema.version() != version);
        Collections.reverse(schemas);
        String objection = "no worker has declared it" + (version == null ? "" : " at version " + version);
        for (StateSchema schema : schemas) {
            try {
                return encode(body, schema);
            } catch (IllegalArgumentException e) {
                if (schema.equals(schemas.get(0))) objection = e.getMessage();
            }
        }
        throw new IllegalArgumentException("this is no message of the type %s: %s".formatted(type, objection));
    }

    /** The value of a body or an answer. One that cannot be read is shown as its bytes. */
    public static @Nullable Object decode(String schemaName, ByteBuffer blob, Function<Entity, State> states) {
        if (!blob.hasRemaining()) return null;
        Entity entity = MessageRecords.blank();
        entity.setTypeName(schemaName);
        entity.setState(blob);
        State state = states.apply(entity);
        if (!state.problem().isEmpty())
            return Map.of("base64", Base64.getEncoder().encodeToString(StateBlob.bytesOf(blob)));
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        state.fields().forEach(field -> fields.put(field.name(), field.value()));
        fields.remove(StateBlob.VERSION_ENTRY);
        return fields.keySet().equals(Set.of(VALUE)) ? fields.get(VALUE) : fields;
    }

    private static ByteBuffer encode(@Nullable Object body, StateSchema schema) {
        Map<String, Shape> shapes = new TreeMap<>(schema.info().getEntries());
        boolean isPlain = shapes.keySet().equals(Set.of(VALUE))
                && !(body instanceof Map<?, ?> named && named.keySet().equals(Set.of(VALUE)));
        if (!((isPlain ? Collections.singletonMap(VALUE, body) : body) instanceof Map<?, ?> given))
            throw new IllegalArgumentException("the body must be an object with the fields " + shapes.keySet());
        for (Object name : given.keySet()) {
            if (!shapes.containsKey(String.valueOf(name)))
                throw new IllegalArgumentException(
                        "there is no field %s; there are %s".formatted(name, shapes.keySet()));
        }
        StoredState state = StoredState.outline(schema);
        shapes.forEach((name, shape) -> {
            if (!given.containsKey(name) && shape.getKind() != ShapeKind.NULLABLE)
                throw new IllegalArgumentException(
                        "the field %s, of type %s, is missing".formatted(name, Shapes.nameOf(shape)));
            state.values().put(name, StoredValue.of(State.encode(name, shape, plain(given.get(name), shape)), shape));
        });
        return ByteBuffer.wrap(state.toBlob());
    }

    /** Takes what JSON libraries make of the game's own classes: an object for a map or a vector, and no field for a null. */
    private static @Nullable Object plain(@Nullable Object value, Shape shape) {
        List<Shape> parts = shape.getParts();
        ShapeKind kind = shape.getKind();
        if (kind == ShapeKind.NULLABLE) return plain(value, parts.get(0));
        if (kind == ShapeKind.LIST && value instanceof List<?> list)
            return list.stream().map(element -> plain(element, parts.get(0))).toList();
        if (!(value instanceof Map<?, ?> object)) return value;
        if (kind == ShapeKind.MAP) {
            return object.entrySet().stream()
                    .map(entry -> {
                        Map<String, @Nullable Object> pair = new HashMap<>(Map.of("key", entry.getKey()));
                        pair.put(VALUE, plain(entry.getValue(), parts.get(1)));
                        return pair;
                    })
                    .toList();
        }
        List<String> axes = List.of("x", "y", "z", "w").subList(0, kind == ShapeKind.QUAT ? 4 : 3);
        if ((kind == ShapeKind.VEC3 || kind == ShapeKind.QUAT)
                && object.keySet().equals(Set.copyOf(axes)))
            return axes.stream().map(object::get).toList();
        if (kind != ShapeKind.RECORD) return value;
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>(object);
        for (int i = 0; i < parts.size(); i++) {
            String name = shape.getNames().get(i);
            if (object.containsKey(name) || parts.get(i).getKind() == ShapeKind.NULLABLE)
                fields.put(name, plain(object.get(name), parts.get(i)));
        }
        return fields;
    }
}
