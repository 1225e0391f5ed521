package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Shapes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads an entry's bytes by its shape, in place. Building each value, as {@link Shapes} does, is too slow for a scan. */
final class Values {
    private static final List<String> AXES = List.of("x", "y", "z", "w");
    private static final Shape FLOAT = Shapes.plain(ShapeKind.FLOAT);

    private Values() {}

    static boolean isScalar(Shape shape) {
        return switch (shape.getKind()) {
            case BOOLEAN, BYTE, SHORT, USHORT, INT, UINT, LONG, FLOAT, DOUBLE, STRING, UUID, ENUM -> true;
            default -> false;
        };
    }

    /** A vector is a record of its axes. Any other shape stays as it is. */
    static Shape withAxes(Shape shape) {
        int axes = shape.getKind() == ShapeKind.VEC3 ? 3 : shape.getKind() == ShapeKind.QUAT ? 4 : 0;
        return axes == 0 ? shape : new Shape(ShapeKind.RECORD, AXES.subList(0, axes), Collections.nCopies(axes, FLOAT));
    }

    /** A {@code Long}, {@code Double}, {@code String} or {@code Boolean}; null for a null string. */
    static @Nullable Object scalar(Shape shape, ByteBuffer in) {
        return switch (shape.getKind()) {
            case BOOLEAN -> in.get() != 0;
            case BYTE -> (long) in.get();
            case SHORT -> (long) in.getShort();
            case USHORT -> (long) in.getChar();
            case INT -> (long) in.getInt();
            case UINT -> Integer.toUnsignedLong(in.getInt());
            case LONG -> in.getLong();
            case FLOAT -> asWritten(in.getFloat());
            case DOUBLE -> in.getDouble();
            case STRING -> text(in);
            case UUID -> new UUID(in.getLong(), in.getLong()).toString();
            case ENUM -> shape.getNames().get(in.getInt());
            default -> throw new IllegalStateException(shape.getKind() + " is no single value");
        };
    }

    /** So that 0.1f equals 0.1. The JDK's own digits differ between its versions, which an index could not bear. */
    static double asWritten(float value) {
        return Math.abs(value) < 1e6 && value == (int) value
                ? value
                : Double.parseDouble(NumberOutput.toString(value, true));
    }

    static void skip(Shape shape, ByteBuffer in) {
        switch (shape.getKind()) {
            case BOOLEAN, BYTE -> advance(in, 1);
            case SHORT, USHORT -> advance(in, 2);
            case INT, UINT, FLOAT, ENUM -> advance(in, 4);
            case LONG, DOUBLE -> advance(in, 8);
            case VEC3 -> advance(in, 12);
            case UUID, QUAT -> advance(in, 16);
            case STRING -> advance(in, Math.max(0, in.getChar() - 1));
            case BYTES -> advance(in, in.getChar());
            case LARGE_BYTES -> advance(in, count(in));
            case NULLABLE -> skipParts(shape, in, in.get() == 0 ? 0 : 1);
            case LIST, MAP -> skipParts(shape, in, count(in));
            case RECORD -> skipParts(shape, in, 1);
            case OPAQUE -> throw new IllegalStateException("an opaque part has no length");
        }
    }

    /** The size of a collection, whose elements take a byte or more. */
    static int count(ByteBuffer in) {
        int count = in.getInt();
        return Objects.checkIndex(count, in.remaining() + 1);
    }

    /** What JSON has. Bytes, which nobody can query, are null. */
    static @Nullable Object whole(Shape shape, ByteBuffer in) {
        if (isScalar(shape)) return scalar(shape, in);
        List<Shape> parts = shape.getParts();
        return switch (shape.getKind()) {
            case NULLABLE -> in.get() == 0 ? null : whole(parts.get(0), in);
            case LIST -> list(parts.get(0), in);
            case MAP -> isScalar(parts.get(0)) ? map(parts.get(0), parts.get(1), in) : list(pairsOf(shape), in);
            case RECORD, VEC3, QUAT -> record(withAxes(shape), in);
            default -> {
                skip(shape, in);
                yield null;
            }
        };
    }

    /** The element of a map whose keys have no names. */
    static Shape pairsOf(Shape map) {
        return new Shape(ShapeKind.RECORD, List.of("key", "value"), map.getParts());
    }

    private static List<@Nullable Object> list(Shape element, ByteBuffer in) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = count(in); left > 0; left--) list.add(whole(element, in));
        return list;
    }

    private static Map<String, @Nullable Object> map(Shape key, Shape value, ByteBuffer in) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = count(in); left > 0; left--) map.put(String.valueOf(scalar(key, in)), whole(value, in));
        return map;
    }

    private static Map<String, @Nullable Object> record(Shape shape, ByteBuffer in) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        for (int i = 0; i < shape.getParts().size(); i++)
            record.put(shape.getNames().get(i), whole(shape.getParts().get(i), in));
        return record;
    }

    private static void skipParts(Shape shape, ByteBuffer in, int times) {
        for (int left = times; left > 0; left--) {
            for (Shape part : shape.getParts()) skip(part, in);
        }
    }

    private static @Nullable String text(ByteBuffer in) {
        int length = in.getChar() - 1;
        if (length < 0) return null;
        byte[] utf8 = new byte[length];
        in.get(utf8);
        return new String(utf8, UTF_8);
    }

    private static void advance(ByteBuffer in, int bytes) {
        if (bytes > in.remaining()) throw new BufferUnderflowException();
        in.position(in.position() + bytes);
    }
}
