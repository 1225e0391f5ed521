package dev.meshkeep.state;

import static java.util.Map.entry;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives a codec from a declared Java type. */
@SuppressWarnings("unchecked") // Each codec is chosen by the type of the values that it will get.
final class DeclaredCodecs {
    private record Seconds(long seconds, int nanos) {}

    private static final Map<Class<?>, Codec<?>> SIMPLE = Map.ofEntries(
            entry(boolean.class, Codecs.BOOLEAN),
            entry(Boolean.class, Codecs.BOOLEAN),
            entry(byte.class, Codecs.BYTE),
            entry(Byte.class, Codecs.BYTE),
            entry(short.class, Codecs.SHORT),
            entry(Short.class, Codecs.SHORT),
            entry(int.class, Codecs.INT),
            entry(Integer.class, Codecs.INT),
            entry(long.class, Codecs.LONG),
            entry(Long.class, Codecs.LONG),
            entry(float.class, Codecs.FLOAT),
            entry(Float.class, Codecs.FLOAT),
            entry(double.class, Codecs.DOUBLE),
            entry(Double.class, Codecs.DOUBLE),
            entry(String.class, Codecs.STRING),
            entry(byte[].class, Codecs.BYTES),
            entry(UUID.class, Codecs.UUID),
            entry(Vec3.class, Codecs.VEC3),
            entry(Quat.class, Codecs.QUAT));

    private final Set<Class<?>> openRecords = new HashSet<>();

    @SuppressWarnings("NullAway") // Reflection hands the null straight to a field that is declared nullable.
    Codec<Object> of(AnnotatedType type) {
        Codec<Object> codec = (Codec<Object>) ofNonNull(type);
        boolean needsFlag = type.isAnnotationPresent(Nullable.class) && !String.class.equals(type.getType());
        return needsFlag ? Codecs.nullable(codec) : codec;
    }

    Codec<?> ofClass(Class<?> type) {
        Codec<?> simple = SIMPLE.get(type);
        if (simple != null) return simple;
        if (type.isEnum()) return Codecs.choiceOf(Arrays.asList(type.getEnumConstants()));
        if (type.isRecord()) return ofRecord(type);
        if (type == Instant.class) {
            return Codecs.recordOf(Seconds.class)
                    .map(
                            s -> Instant.ofEpochSecond(s.seconds(), s.nanos()),
                            instant -> new Seconds(instant.getEpochSecond(), instant.getNano()));
        }
        if (type == Duration.class)
            return Codecs.LONG.map(Duration::ofNanos, Duration::toNanos).named(List.of("nanoseconds"));
        throw unsupported(type.getTypeName());
    }

    private Codec<?> ofNonNull(AnnotatedType type) {
        if (type instanceof AnnotatedParameterizedType generic) {
            Object raw = ((ParameterizedType) type.getType()).getRawType();
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            if (raw == List.class) return Codecs.listOf(of(arguments[0]));
            if (raw == Set.class) return Codecs.setOf(of(arguments[0]));
            if (raw == Optional.class) return Codecs.optional(of(arguments[0]));
            if (raw == Map.class) return Codecs.mapOf(of(arguments[0]), of(arguments[1]));
        } else if (type.getType() instanceof Class<?> plain) {
            return type instanceof AnnotatedArrayType array && plain != byte[].class
                    ? ofArray(plain.getComponentType(), of(array.getAnnotatedGenericComponentType()))
                    : ofClass(plain);
        }
        throw unsupported(type.getType().getTypeName());
    }

    private static Codec<Object> ofArray(Class<?> component, Codec<Object> element) {
        return Codecs.listOf(element)
                .map(
                        list -> {
                            Object array = Array.newInstance(component, list.size());
                            for (int i = 0; i < list.size(); i++) Array.set(array, i, list.get(i));
                            return array;
                        },
                        array -> IntStream.range(0, Array.getLength(array))
                                .mapToObj(i -> Array.get(array, i))
                                .toList());
    }

    private Codec<Object> ofRecord(Class<?> type) {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        if (components.isEmpty() || !openRecords.add(type)) {
            throw new IllegalArgumentException(
                    "the record %s is empty or holds itself; give it a codec of its own".formatted(type.getName()));
        }
        List<Codec<Object>> parts =
                components.stream().map(it -> of(it.getAnnotatedType())).toList();
        openRecords.remove(type);
        Method[] getters = components.stream().map(RecordComponent::getAccessor).toArray(Method[]::new);
        Method.setAccessible(getters, true);
        Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)));
        constructor.setAccessible(true);
        Shape shape = new Shape(
                ShapeKind.RECORD,
                components.stream().map(RecordComponent::getName).toList(),
                parts.stream().map(Codec::shape).toList());
        return new Codec<>(
                shape,
                (out, value) -> {
                    for (int i = 0; i < getters.length; i++) {
                        Method getter = getters[i];
                        parts.get(i).write(out, reflect(() -> getter.invoke(value)));
                    }
                },
                in -> {
                    Object[] values = new Object[getters.length];
                    for (int i = 0; i < values.length; i++)
                        values[i] = parts.get(i).read(in);
                    return reflect(() -> constructor.newInstance(values));
                });
    }

    private interface Reflection<T> {
        T call() throws ReflectiveOperationException;
    }

    private static <T> T reflect(Reflection<T> reflection) {
        try {
            return reflection.call();
        } catch (ReflectiveOperationException e) {
            throw new StateException(String.valueOf(e.getCause() == null ? e : e.getCause()), e);
        }
    }

    private static IllegalArgumentException unsupported(String type) {
        return new IllegalArgumentException(
                "%s has no codec. Use a number, String, UUID, Instant, Duration, Vec3, Quat, enum, record, array, List, "
                                .formatted(type)
                        + "Set, Map or Optional, or declare the field with a Codec");
    }
}
