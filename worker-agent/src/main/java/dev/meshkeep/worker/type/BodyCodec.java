package dev.meshkeep.worker.type;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** Writes a message's body or answer as a state, so that it evolves as one does. Each component of a record is an entry. */
public final class BodyCodec {
    /** The entry of a body that is no record. */
    private static final String VALUE = "value";

    private static final Object ABSENT = new Object();

    private final Class<?> type;
    private final List<Codec<?>> codecs;
    private final Function<Object, Object[]> toValues;
    private final Function<Object[], Object> fromValues;
    private final StateCodec state;

    /** @param fields in the order of the values that the two functions give and take */
    public BodyCodec(
            String schemaName,
            Class<?> type,
            Map<String, Codec<?>> fields,
            Function<Object, Object[]> toValues,
            Function<Object[], Object> fromValues,
            Evolution evolution) {
        this.type = MethodType.methodType(type).wrap().returnType();
        this.codecs = List.copyOf(fields.values());
        this.toValues = toValues;
        this.fromValues = fromValues;
        List<Entry> entries = new ArrayList<>();
        fields.forEach((name, codec) -> entries.add(entry(name, codec, entries.size())));
        state = new StateCodec(List.of(schemaName), Lifetime.BY_KEY, entries, evolution, List.of(), null);
    }

    /** For a record, or a plain value. */
    public static BodyCodec of(String schemaName, Class<?> type, Evolution evolution) {
        if (!type.isRecord()) {
            return new BodyCodec(
                    schemaName,
                    type,
                    Map.of(VALUE, Codecs.forClass(type)),
                    body -> new Object[] {body},
                    values -> values[0],
                    evolution);
        }
        Map<String, Codec<?>> fields = new LinkedHashMap<>();
        List<Method> getters = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            fields.put(component.getName(), Codecs.forType(component.getAnnotatedType()));
            component.getAccessor().setAccessible(true);
            getters.add(component.getAccessor());
        }
        Class<?>[] parameters = getters.stream().map(Method::getReturnType).toArray(Class<?>[]::new);
        Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(parameters));
        constructor.setAccessible(true);
        return new BodyCodec(
                schemaName,
                type,
                fields,
                body -> componentsOf(body, getters),
                values -> reflect(() -> constructor.newInstance(values)),
                evolution);
    }

    public StateSchema schema() {
        return state.schema();
    }

    /** Throws an {@link IllegalArgumentException} if it cannot be stored. */
    public ByteBuffer encode(Object body, StateBlob.Builder blob) {
        String name = schema().name();
        if (!type.isInstance(body))
            throw new IllegalArgumentException("a %s must be a %s, and is %s".formatted(name, type.getName(), body));
        try {
            state.write(toValues.apply(body), Map.of(), blob);
        } catch (StateException e) {
            throw new IllegalArgumentException("cannot store the %s: %s".formatted(name, e.getMessage()), e);
        }
        byte[] bytes = blob.build();
        Limits.checkBodySize(name, bytes.length);
        return ByteBuffer.wrap(bytes);
    }

    /** Throws a {@link StateException} unless this build can use all that it holds. What it lacks is zero or empty. */
    public Object decode(ByteBuffer blob, SchemaCatalog catalog) {
        Object[] values = new Object[codecs.size()];
        Arrays.fill(values, ABSENT);
        // A state keeps what a build has no use for. A message is gone once it is handled, and that may have been
        // goods.
        for (String spare : state.read(StateBlob.bytesOf(blob), schema().name(), catalog, values)
                .keySet()) {
            if (spare.equals(Stamp.ENTRY) || schema().info().getRemoved().contains(spare)) continue;
            throw new StateException("%s has the field %s, which this build neither has nor declares as removed"
                    .formatted(schema().name(), spare));
        }
        for (int i = 0; i < values.length; i++) {
            if (ABSENT.equals(values[i])) values[i] = codecs.get(i).zero();
        }
        return fromValues.apply(values);
    }

    private static Object[] componentsOf(Object body, List<Method> getters) {
        Object[] values = new Object[getters.size()];
        for (int i = 0; i < values.length; i++) {
            Method getter = getters.get(i);
            values[i] = reflect(() -> getter.invoke(body));
        }
        return values;
    }

    private static <V> Entry entry(String name, Codec<V> codec, int index) {
        @SuppressWarnings("unchecked") // Each place of the array is only for its codec.
        Accessor<V> accessor = Accessor.<Object[], V>of(values -> (V) values[index], (values, v) -> values[index] = v);
        return Entry.field(name, codec, accessor);
    }

    private static <T> T reflect(Callable<T> reflection) {
        try {
            return reflection.call();
        } catch (Exception e) {
            throw new StateException(String.valueOf(e.getCause() == null ? e : e.getCause()), e);
        }
    }
}
