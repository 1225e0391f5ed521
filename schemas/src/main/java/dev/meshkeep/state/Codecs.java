package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Codecs for the usual types. Collections are read back mutable, in the order in which they were written. */
public final class Codecs {
    public static final Codec<Boolean> BOOLEAN =
            Codec.of(ShapeKind.BOOLEAN, StateWriter::writeBoolean, StateReader::readBoolean);
    public static final Codec<Byte> BYTE = Codec.of(ShapeKind.BYTE, StateWriter::writeByte, StateReader::readByte);
    public static final Codec<Short> SHORT = Codec.of(ShapeKind.SHORT, StateWriter::writeShort, StateReader::readShort);
    public static final Codec<Integer> USHORT =
            Codec.of(ShapeKind.USHORT, StateWriter::writeUShort, StateReader::readUShort);
    public static final Codec<Integer> INT = Codec.of(ShapeKind.INT, StateWriter::writeInt, StateReader::readInt);
    public static final Codec<Long> UINT = Codec.of(ShapeKind.UINT, StateWriter::writeUInt, StateReader::readUInt);
    public static final Codec<Long> LONG = Codec.of(ShapeKind.LONG, StateWriter::writeLong, StateReader::readLong);
    public static final Codec<Float> FLOAT = Codec.of(ShapeKind.FLOAT, StateWriter::writeFloat, StateReader::readFloat);
    public static final Codec<Double> DOUBLE =
            Codec.of(ShapeKind.DOUBLE, StateWriter::writeDouble, StateReader::readDouble);

    /** Up to 65,534 bytes of UTF-8. A null is stored as null, and comes back as one. */
    @SuppressWarnings("NullAway") // Only a game that saved a null reads one.
    public static final Codec<String> STRING =
            Codec.of(ShapeKind.STRING, StateWriter::writeString, StateReader::readString);

    /** Up to 65,535 bytes. */
    public static final Codec<byte[]> BYTES =
            Codec.of(ShapeKind.BYTES, StateWriter::writeBytes, StateReader::readBytes);

    /** As many bytes as the state limit allows. */
    public static final Codec<byte[]> LARGE_BYTES = Codec.of(
            ShapeKind.LARGE_BYTES,
            (out, bytes) -> {
                out.writeInt(bytes.length);
                out.writeRaw(bytes);
            },
            in -> in.readRaw(in.readInt()));

    public static final Codec<java.util.UUID> UUID = Codec.of(
            ShapeKind.UUID,
            (out, id) -> {
                out.writeLong(id.getMostSignificantBits());
                out.writeLong(id.getLeastSignificantBits());
            },
            in -> new java.util.UUID(in.readLong(), in.readLong()));

    public static final Codec<Vec3> VEC3 = Codec.of(
            ShapeKind.VEC3,
            (out, v) -> {
                out.writeFloat(v.x());
                out.writeFloat(v.y());
                out.writeFloat(v.z());
            },
            in -> new Vec3(in.readFloat(), in.readFloat(), in.readFloat()));

    public static final Codec<Quat> QUAT = Codec.of(
            ShapeKind.QUAT,
            (out, q) -> {
                out.writeFloat(q.x());
                out.writeFloat(q.y());
                out.writeFloat(q.z());
                out.writeFloat(q.w());
            },
            in -> new Quat(in.readFloat(), in.readFloat(), in.readFloat(), in.readFloat()));

    private Codecs() {}

    /** The constant's position, as an int. It is read back by its name, so constants can be added and reordered. */
    public static <E extends Enum<E>> Codec<E> enumOf(Class<E> type) {
        return choiceOf(Arrays.asList(type.getEnumConstants()));
    }

    /** The constant's name, as a string. */
    public static <E extends Enum<E>> Codec<E> enumByName(Class<E> type) {
        return nameAmong(Stream.of(type.getEnumConstants()).map(Enum::name).toList())
                .map(name -> Enum.valueOf(type, name), Enum::name);
    }

    public static <T> Codec<List<T>> listOf(Codec<T> element) {
        return collectionOf(element, ArrayList::new);
    }

    public static <T> Codec<Set<T>> setOf(Codec<T> element) {
        return collectionOf(element, LinkedHashSet::new);
    }

    public static <K, V> Codec<Map<K, V>> mapOf(Codec<K> key, Codec<V> value) {
        return new Codec<>(
                new Shape(ShapeKind.MAP, List.of(), List.of(key.shape(), value.shape())),
                (out, map) -> {
                    if (map instanceof SortedMap<K, V> sorted) out.noteOrder(sorted.comparator());
                    out.writeInt(map.size());
                    map.forEach((k, v) -> {
                        key.write(out, k);
                        value.write(out, v);
                    });
                },
                in -> {
                    Map<K, V> map = new LinkedHashMap<>();
                    int count = in.readCount();
                    for (int i = 0; i < count; i++) map.put(key.read(in), value.read(in));
                    requireAll(count, map.size());
                    return map;
                },
                key,
                value);
    }

    public static <T> Codec<Optional<T>> optional(Codec<T> present) {
        return new Codec<>(
                new Shape(ShapeKind.NULLABLE, List.of(), List.of(present.shape())),
                (out, value) -> {
                    out.writeBoolean(value.isPresent());
                    value.ifPresent(it -> present.write(out, it));
                },
                in -> in.readBoolean() ? Optional.ofNullable(present.read(in)) : Optional.empty(),
                present);
    }

    @SuppressWarnings("NullAway") // It does not follow a nullable type argument through a lambda.
    public static <T> Codec<@Nullable T> nullable(Codec<T> present) {
        return optional(present).<@Nullable T>map(value -> value.orElse(null), Optional::ofNullable);
    }

    /** A record's components. They are read back by name; one that the stored record lacks is zero, empty or the first constant. */
    @SuppressWarnings("unchecked")
    public static <R extends Record> Codec<R> recordOf(Class<R> type) {
        return (Codec<R>) new DeclaredCodecs().ofClass(type);
    }

    /** The codec for a declared type made of the types above, as a field's {@code getAnnotatedType()} gives it. */
    public static Codec<Object> forType(AnnotatedType type) {
        return new DeclaredCodecs().of(type);
    }

    /** The same for a class without type arguments. */
    @SuppressWarnings("unchecked") // The codec is chosen by the class.
    public static <T> Codec<T> forClass(Class<T> type) {
        return (Codec<T>) new DeclaredCodecs().ofClass(type);
    }

    /** Throws unless a set or map has taken every stored element. */
    public static void requireAll(int stored, int taken) {
        if (taken != stored) {
            throw new StateException(
                    "%d of its %d elements count as repeats, and would be lost".formatted(stored - taken, stored));
        }
    }

    static Codec<String> nameAmong(List<String> names) {
        Set<String> known = new HashSet<>(names);
        UnaryOperator<String> checked = name -> {
            if (!known.contains(name)) throw new StateException("%s is none of %s".formatted(name, abridged(names)));
            return name;
        };
        return STRING.map(checked, checked).named(names);
    }

    private static String abridged(List<String> names) {
        return names.size() <= 40
                ? names.toString()
                : names.subList(0, 40) + " and %d more".formatted(names.size() - 40);
    }

    static <T> Codec<T> choiceOf(List<T> choices) {
        List<String> names = choices.stream()
                .map(choice -> choice instanceof Enum<?> constant ? constant.name() : choice.toString())
                .toList();
        return new Codec<>(
                new Shape(ShapeKind.ENUM, names, List.of()),
                (out, value) -> {
                    int index = choices.indexOf(value);
                    if (index < 0) throw new StateException("%s is none of %s".formatted(value, abridged(names)));
                    out.writeInt(index);
                },
                in -> {
                    int index = in.readInt();
                    if (index < 0 || index >= choices.size()) {
                        throw new StateException("%d is the position of none of %s".formatted(index, abridged(names)));
                    }
                    return choices.get(index);
                });
    }

    private static <T, C extends Collection<T>> Codec<C> collectionOf(Codec<T> element, Supplier<C> empty) {
        return new Codec<>(
                new Shape(ShapeKind.LIST, List.of(), List.of(element.shape())),
                (out, values) -> {
                    if (values instanceof SortedSet<?> sorted) out.noteOrder(sorted.comparator());
                    out.writeInt(values.size());
                    for (T value : values) element.write(out, value);
                },
                in -> {
                    C values = empty.get();
                    int count = in.readCount();
                    for (int i = 0; i < count; i++) values.add(element.read(in));
                    requireAll(count, values.size());
                    return values;
                },
                element);
    }
}
