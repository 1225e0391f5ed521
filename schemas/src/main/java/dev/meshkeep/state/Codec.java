package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a value is laid out in a state entry. {@link Codecs} has the usual ones. */
public final class Codec<T extends @Nullable Object> {
    private final Shape shape;
    private final BiConsumer<StateWriter, T> writer;
    private final Function<StateReader, T> reader;
    private final IdentityHashMap<Shape, Codec<?>> opaqueParts = new IdentityHashMap<>(2);

    Codec(Shape shape, BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader, Codec<?>... parts) {
        this.shape = shape;
        this.writer = writer;
        this.reader = reader;
        for (Codec<?> part : parts) opaqueParts.putAll(part.opaqueParts);
        if (shape.getKind() == ShapeKind.OPAQUE) opaqueParts.put(shape, this);
    }

    /**
     * A layout of your own, of one byte or more. Tools show its values as bytes. Meshkeep cannot see into it, so raise the
     * type's version when it changes.
     */
    public static <T extends @Nullable Object> Codec<T> of(
            BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader) {
        return of(ShapeKind.OPAQUE, writer, reader);
    }

    /** Passes whole entries through as they are, for a game in another language that has laid them out in this shape. */
    public static Codec<byte[]> raw(Shape shape) {
        return new Codec<>(shape, StateWriter::writeRaw, in -> in.readRaw(in.remaining()));
    }

    static <T extends @Nullable Object> Codec<T> of(
            ShapeKind kind, BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader) {
        return new Codec<>(Shapes.plain(kind), writer, reader);
    }

    /** The same layout for another type, such as an engine's own vector. */
    public <U extends @Nullable Object> Codec<U> map(Function<T, U> fromStored, Function<U, T> toStored) {
        return new Codec<>(
                shape, (out, value) -> write(out, toStored.apply(value)), in -> fromStored.apply(read(in)), this);
    }

    public void write(StateWriter out, T value) {
        writer.accept(out, value);
    }

    public T read(StateReader in) {
        return reader.apply(in);
    }

    /** The bytes of an entry that holds just this value. */
    public byte[] encode(T value) {
        StateWriter out = new StateWriter();
        write(out, value);
        return out.toByteArray();
    }

    /** The value of a whole entry. */
    public T decode(byte[] entry) {
        StateReader in = new StateReader(entry);
        T value = read(in);
        in.expectEnd();
        return value;
    }

    /** The value that stands for one that was never stored: zero, empty, or the first of an enum. */
    public T zero() {
        return decode(Shapes.zeroOf(shape));
    }

    /** The layout, as it is published for tools. */
    public Shape shape() {
        return shape;
    }

    /** The codec of each opaque part of its shape. Such parts are all equal, so they are told apart by identity. */
    Map<Shape, Codec<?>> opaqueParts() {
        return opaqueParts;
    }

    /** The same codec, with the names that its values may have, or their unit. */
    Codec<T> named(List<String> names) {
        return new Codec<>(new Shape(shape.getKind(), names, shape.getParts()), writer, reader, this);
    }
}
