package dev.meshkeep.state;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a value is laid out in a state entry. {@link Codecs} has the usual ones. */
public final class Codec<T extends @Nullable Object> {
    private final Shape shape;
    private final BiConsumer<StateWriter, T> writer;
    private final Function<StateReader, T> reader;

    Codec(Shape shape, BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader) {
        this.shape = shape;
        this.writer = writer;
        this.reader = reader;
    }

    /** A layout of your own, of one byte or more. Tools show its values as bytes. */
    public static <T extends @Nullable Object> Codec<T> of(
            BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader) {
        return of(ShapeKind.OPAQUE, writer, reader);
    }

    static <T extends @Nullable Object> Codec<T> of(
            ShapeKind kind, BiConsumer<StateWriter, T> writer, Function<StateReader, T> reader) {
        return new Codec<>(new Shape(kind, List.of(), List.of()), writer, reader);
    }

    /** The same layout for another type, such as an engine's own vector. */
    public <U extends @Nullable Object> Codec<U> map(Function<T, U> fromStored, Function<U, T> toStored) {
        return new Codec<>(shape, (out, value) -> write(out, toStored.apply(value)), in -> fromStored.apply(read(in)));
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

    /** The layout, as it is published for tools. */
    public Shape shape() {
        return shape;
    }
}
