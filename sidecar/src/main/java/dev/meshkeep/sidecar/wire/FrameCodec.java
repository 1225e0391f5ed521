package dev.meshkeep.sidecar.wire;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;
import org.jspecify.annotations.Nullable;

/**
 * Avro's binary encoding of one direction. It has a reader of its own, since Avro's allocates whatever a length claims, and
 * recurses as deep as the input nests. Safe on any thread.
 */
public final class FrameCodec<T> {
    private interface ValueReader {
        @Nullable
        Object read(FrameInput in);
    }

    private final Class<T> type;
    private final Map<String, ValueReader> records = new HashMap<>();
    private final ValueReader root;
    private final DatumWriter<T> writer;

    FrameCodec(Class<T> type, Schema schema) {
        this.type = type;
        root = readerOf(schema);
        writer = new SpecificDatumWriter<>(schema, new SpecificData(type.getClassLoader()));
    }

    /** Throws a {@link Hangup} unless these bytes are exactly one value. It keeps none of them. */
    public T read(byte[] bytes, int from, int length) {
        FrameInput in = new FrameInput(bytes, from, length);
        T value = type.cast(root.read(in));
        in.expectEnd();
        return requireNonNull(value);
    }

    public void write(T value, Encoder out) {
        try {
            writer.write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ValueReader readerOf(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> in -> null;
            case BOOLEAN -> FrameInput::readBoolean;
            case INT -> FrameInput::readInt;
            case LONG -> FrameInput::readLong;
            case FLOAT -> FrameInput::readFloat;
            case DOUBLE -> FrameInput::readDouble;
            case STRING -> FrameInput::readString;
            case BYTES -> in -> ByteBuffer.wrap(in.readBytes());
            case ENUM -> choice(classOf(schema).getEnumConstants());
            case UNION -> union(schema.getTypes().stream().map(this::readerOf).toArray(ValueReader[]::new));
            case ARRAY -> array(readerOf(schema.getElementType()));
            case MAP -> map(readerOf(schema.getValueType()));
            case RECORD -> records.containsKey(schema.getName()) ? records.get(schema.getName()) : record(schema);
            case FIXED -> throw new IllegalArgumentException("the protocol has no fixed type");
        };
    }

    private static ValueReader choice(Object[] constants) {
        return in -> constants[in.readIndex(constants.length)];
    }

    private static ValueReader union(ValueReader[] branches) {
        return in -> branches[in.readIndex(branches.length)].read(in);
    }

    private static ValueReader array(ValueReader element) {
        return in -> {
            List<@Nullable Object> items = new ArrayList<>();
            for (int left; (left = in.readBlockSize()) > 0; ) {
                for (; left > 0; left--) items.add(element.read(in));
            }
            return items;
        };
    }

    private static ValueReader map(ValueReader value) {
        return in -> {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (int left; (left = in.readBlockSize()) > 0; ) {
                for (; left > 0; left--) entries.put(in.readString(), value.read(in));
            }
            return entries;
        };
    }

    private ValueReader record(Schema schema) {
        Constructor<?> constructor = reflect(() -> classOf(schema).getConstructor());
        ValueReader[] fields = new ValueReader[schema.getFields().size()];
        ValueReader reader = in -> {
            IndexedRecord record = (IndexedRecord) reflect(constructor::newInstance);
            in.descend();
            for (int i = 0; i < fields.length; i++) record.put(i, fields[i].read(in));
            in.ascend();
            return record;
        };
        // Before its fields, which may be of its own type.
        records.put(schema.getName(), reader);
        Arrays.setAll(fields, i -> readerOf(schema.getFields().get(i).schema()));
        return reader;
    }

    private Class<?> classOf(Schema schema) {
        return reflect(() -> Class.forName(schema.getFullName(), true, type.getClassLoader()));
    }

    private static <R> R reflect(Callable<R> reflection) {
        try {
            return reflection.call();
        } catch (Exception e) {
            throw new IllegalStateException("the generated classes do not match their schema", e);
        }
    }
}
