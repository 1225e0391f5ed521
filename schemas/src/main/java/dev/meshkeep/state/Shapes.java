package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.space.Quat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Codecs for tools, which have a value's published layout and not the game's classes. Values are what JSON has:
 * booleans, numbers, strings, lists, maps with string keys, and null. Bytes are base64, an enum is its name, a vector is
 * a list, and a map is a list of {@code key} and {@code value} pairs.
 */
public final class Shapes {
    private static final int MAX_DEPTH = 32;

    /** A shape itself, as it is fingerprinted and as a stamp spells it out. */
    static final Codec<Shape> CODEC = Codec.of((out, shape) -> write(out, shape, 0), in -> read(in, 0));

    private Shapes() {}

    public static Shape plain(ShapeKind kind) {
        return new Shape(kind, List.of(), List.of());
    }

    /** A short name for people, such as {@code list<int>}. */
    public static String nameOf(Shape shape) {
        String kind = shape.getKind().name().toLowerCase(Locale.ROOT);
        if (shape.getKind() == ShapeKind.LONG && !shape.getNames().isEmpty())
            return kind + " " + shape.getNames().get(0);
        return shape.getParts().isEmpty() || shape.getKind() == ShapeKind.RECORD
                ? kind
                : shape.getParts().stream().map(Shapes::nameOf).collect(Collectors.joining(", ", kind + "<", ">"));
    }

    /** Throws a {@link StateException} if it is malformed, or nests too deep. */
    public static Shape check(Shape shape) {
        write(new StateWriter(), shape, 0);
        return shape;
    }

    /** Whether a value can be read only by the game's own code. */
    public static boolean isOpaque(Shape shape) {
        return !isReadable(shape, 0);
    }

    /** The bytes of zero, false, the empty text or collection, the first constant, or no turn. */
    static byte[] zeroOf(Shape shape) {
        return switch (shape.getKind()) {
            case OPAQUE -> new byte[0];
            case BOOLEAN, BYTE, NULLABLE -> new byte[1];
            case SHORT, USHORT, BYTES -> new byte[2];
            case INT, UINT, FLOAT, LARGE_BYTES, ENUM, LIST, MAP -> new byte[4];
            case LONG, DOUBLE -> new byte[8];
            case VEC3 -> new byte[12];
            case UUID -> new byte[16];
            case QUAT -> Codecs.QUAT.encode(Quat.IDENTITY);
            case STRING ->
                Codecs.STRING.encode(
                        shape.getNames().isEmpty() ? "" : shape.getNames().get(0));
            case RECORD -> {
                StateWriter out = new StateWriter();
                shape.getParts().forEach(part -> out.writeRaw(zeroOf(part)));
                yield out.toByteArray();
            }
        };
    }

    private static void write(StateWriter out, Shape shape, int depth) {
        requireSound(shape, depth);
        out.writeString(shape.getKind().name());
        Codecs.listOf(Codecs.STRING).write(out, shape.getNames());
        out.writeInt(shape.getParts().size());
        shape.getParts().forEach(part -> write(out, part, depth + 1));
    }

    private static Shape read(StateReader in, int depth) {
        Shape shape = new Shape(
                Codecs.enumByName(ShapeKind.class).read(in),
                Codecs.listOf(Codecs.STRING).read(in),
                new ArrayList<>());
        for (int left = in.readCount(); left > 0 && depth < MAX_DEPTH; left--)
            shape.getParts().add(read(in, depth + 1));
        requireSound(shape, depth);
        return shape;
    }

    private static void requireSound(Shape shape, int depth) {
        if (depth >= MAX_DEPTH)
            throw new StateException("lists, maps and records nest at most %d deep".formatted(MAX_DEPTH));
        if (shape.getParts().size() != partsOf(shape))
            throw new StateException("the shape is malformed: " + shape.getKind());
    }

    private static int partsOf(Shape shape) {
        return switch (shape.getKind()) {
            case LIST, NULLABLE -> 1;
            case MAP -> 2;
            case RECORD -> shape.getNames().isEmpty() ? -1 : shape.getNames().size();
            default -> 0;
        };
    }

    /** The codec of a whole entry. A layout with an opaque part makes the entry opaque: one base64 string. */
    public static Codec<Object> codecOf(Shape shape) {
        if (isOpaque(shape)) return base64(Codec.of(StateWriter::writeRaw, in -> in.readRaw(in.remaining())));
        Codec<Object> plain = of(shape);
        return new Codec<>(shape, plain::write, plain::read);
    }

    private static boolean isReadable(Shape shape, int depth) {
        return depth < MAX_DEPTH
                && shape.getKind() != ShapeKind.OPAQUE
                && shape.getParts().size() == partsOf(shape)
                && shape.getParts().stream().allMatch(part -> isReadable(part, depth + 1));
    }

    @SuppressWarnings("NullAway") // JSON's null stands for an absent value.
    private static Codec<Object> of(Shape shape) {
        List<Shape> parts = shape.getParts();
        return switch (shape.getKind()) {
            case BOOLEAN -> Codecs.BOOLEAN.map(it -> it, value -> as(Boolean.class, value));
            case BYTE -> whole(Codecs.BYTE, BigDecimal::byteValueExact);
            case SHORT -> whole(Codecs.SHORT, BigDecimal::shortValueExact);
            case USHORT -> whole(Codecs.USHORT, BigDecimal::intValueExact);
            case INT -> whole(Codecs.INT, BigDecimal::intValueExact);
            case UINT -> whole(Codecs.UINT, BigDecimal::longValueExact);
            case LONG -> whole(Codecs.LONG, BigDecimal::longValueExact);
            case FLOAT ->
                Codecs.FLOAT.map(it -> it, value -> as(Number.class, value).floatValue());
            case DOUBLE ->
                Codecs.DOUBLE.map(it -> it, value -> as(Number.class, value).doubleValue());
            case STRING ->
                (shape.getNames().isEmpty() ? Codecs.STRING : Codecs.nameAmong(shape.getNames()))
                        .map(it -> it, value -> value == null ? null : as(String.class, value));
            case BYTES -> base64(Codecs.BYTES);
            case LARGE_BYTES -> base64(Codecs.LARGE_BYTES);
            case UUID -> Codecs.UUID.map(UUID::toString, value -> UUID.fromString(as(String.class, value)));
            case VEC3 -> floats(3);
            case QUAT -> floats(4);
            case ENUM -> Codecs.choiceOf(shape.getNames()).map(it -> it, value -> as(String.class, value));
            case LIST -> list(of(parts.get(0)));
            case MAP -> list(record(List.of("key", "value"), parts));
            case NULLABLE -> Codecs.nullable(of(parts.get(0)));
            case RECORD -> record(shape.getNames(), parts);
            case OPAQUE -> throw new IllegalStateException("an opaque part has no length");
        };
    }

    private static <N> Codec<Object> whole(Codec<N> codec, Function<BigDecimal, N> exact) {
        return codec.map(it -> it, value -> {
            // A JSON parser makes a double of 9007199254740993.0, and so another whole number.
            if (value instanceof Double parsed && Math.abs(parsed) >= 0x1p53)
                throw new StateException(
                        "%s may have been rounded; write it without a point or an exponent".formatted(value));
            try {
                return exact.apply(new BigDecimal(as(Number.class, value).toString()));
            } catch (ArithmeticException e) {
                throw new StateException(
                        "%s is no %s".formatted(value, codec.shape().getKind()), e);
            }
        });
    }

    private static Codec<Object> base64(Codec<byte[]> codec) {
        return codec.map(
                Base64.getEncoder()::encodeToString,
                value -> Base64.getDecoder().decode(as(String.class, value)));
    }

    private static Codec<Object> list(Codec<Object> element) {
        return Codecs.listOf(element).map(it -> it, Shapes::listOf);
    }

    private static Codec<Object> floats(int count) {
        Shape number = plain(ShapeKind.FLOAT);
        return tuple(Collections.nCopies(count, number)).map(it -> it, Shapes::listOf);
    }

    private static Codec<Object> record(List<String> names, List<Shape> parts) {
        return tuple(parts)
                .map(
                        values -> {
                            Map<String, Object> named = new LinkedHashMap<>();
                            for (int i = 0; i < names.size(); i++) named.put(names.get(i), values.get(i));
                            return named;
                        },
                        value -> {
                            Map<?, ?> named = as(Map.class, value);
                            if (!named.keySet().equals(Set.copyOf(names))) {
                                throw new StateException(
                                        "expected the fields %s, not %s".formatted(names, named.keySet()));
                            }
                            return names.stream().<Object>map(named::get).toList();
                        });
    }

    private static Codec<List<Object>> tuple(List<Shape> shapes) {
        List<Codec<Object>> parts = shapes.stream().map(Shapes::of).toList();
        return Codec.of(
                (out, values) -> {
                    if (values.size() != parts.size()) {
                        throw new StateException("expected %d values, not %d".formatted(parts.size(), values.size()));
                    }
                    for (int i = 0; i < parts.size(); i++) parts.get(i).write(out, values.get(i));
                },
                in -> parts.stream().map(part -> part.read(in)).toList());
    }

    private static List<Object> listOf(Object value) {
        List<?> values = as(List.class, value);
        return new ArrayList<>(values);
    }

    private static <T> T as(Class<T> type, Object value) {
        if (!type.isInstance(value)) {
            throw new StateException("expected a %s, not %s"
                    .formatted(type.getSimpleName(), value instanceof String ? "the text '" + value + "'" : value));
        }
        return type.cast(value);
    }
}
