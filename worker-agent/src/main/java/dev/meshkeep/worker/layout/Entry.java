package dev.meshkeep.worker.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateWriter;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One named entry of a state. */
public final class Entry {
    final String name;
    final Shape shape;
    private final byte[] utf8Name;
    private final BiConsumer<Object, StateWriter> writer;
    private final Function<byte[], Consumer<Object>> decoder;

    private Entry(
            String name,
            Shape shape,
            BiConsumer<Object, StateWriter> writer,
            Function<byte[], Consumer<Object>> decoder) {
        this.name = Limits.checkKey("field name", name);
        this.shape = shape;
        this.utf8Name = name.getBytes(UTF_8);
        this.writer = writer;
        this.decoder = decoder;
    }

    public static <V extends @Nullable Object> Entry field(String name, Codec<V> codec, Accessor<V> accessor) {
        return new Entry(name, codec.shape(), (entity, out) -> codec.write(out, accessor.get(entity)), bytes -> {
            V value = codec.decode(bytes);
            return entity -> accessor.set(entity, value);
        });
    }

    @SuppressWarnings("unchecked") // As for accessors.
    public static <T> Entry custom(String name, BiConsumer<T, StateWriter> writer, BiConsumer<T, StateReader> reader) {
        Shape opaque = new Shape(ShapeKind.OPAQUE, List.of(), List.of());
        return new Entry(name, opaque, (BiConsumer<Object, StateWriter>) writer, bytes -> entity -> {
            StateReader in = new StateReader(bytes);
            reader.accept((T) entity, in);
            in.expectEnd();
        });
    }

    /** Custom state that writes nothing makes no entry. */
    void write(Object entity, StateBlob.Builder blob) {
        writer.accept(entity, blob.value());
        if (!blob.isValueEmpty()) blob.end(utf8Name);
    }

    /** Decodes the entry, and returns the step that gives it to an object. */
    Consumer<Object> decode(byte[] bytes) {
        return decoder.apply(bytes);
    }
}
