package dev.meshkeep.worker.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateWriter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One named entry of a state. */
public final class Entry {
    public final String name;
    final Codec<?> codec;

    /** It is named after a class and its field. */
    final boolean derived;

    private final byte[] utf8Name;
    private final BiConsumer<Object, StateWriter> writer;
    private final Function<byte[], Consumer<Object>> decoder;

    private Entry(
            String name,
            Codec<?> codec,
            boolean derived,
            BiConsumer<Object, StateWriter> writer,
            Function<byte[], Consumer<Object>> decoder) {
        this.name = Limits.checkKey("field name", name);
        this.codec = codec;
        this.derived = derived;
        this.utf8Name = name.getBytes(UTF_8);
        this.writer = writer;
        this.decoder = decoder;
    }

    public static <V extends @Nullable Object> Entry field(String name, Codec<V> codec, Accessor<V> accessor) {
        return field(name, false, codec, accessor);
    }

    public static <V extends @Nullable Object> Entry field(
            String name, boolean derived, Codec<V> codec, Accessor<V> accessor) {
        return new Entry(name, codec, derived, (entity, out) -> codec.write(out, accessor.get(entity)), bytes -> {
            V value = codec.decode(bytes);
            return entity -> accessor.set(entity, CollectionKinds.like(() -> accessor.get(entity), value));
        });
    }

    @SuppressWarnings("unchecked") // As for accessors.
    public static <T> Entry custom(String name, BiConsumer<T, StateWriter> writer, BiConsumer<T, StateReader> reader) {
        Codec<byte[]> opaque = Codec.of(StateWriter::writeRaw, in -> in.readRaw(in.remaining()));
        return new Entry(name, opaque, false, (BiConsumer<Object, StateWriter>) writer, bytes -> entity -> {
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

    /** Whether the sorted maps and sets of this entry have their comparators again once it is loaded into a new object. */
    boolean keepsComparators(Object entity, Object fresh) {
        StateWriter saved = new StateWriter();
        StateWriter loaded = new StateWriter();
        writer.accept(entity, saved);
        decode(saved.toByteArray()).accept(fresh);
        writer.accept(fresh, loaded);
        return loaded.takeComparators().containsAll(saved.takeComparators());
    }
}
