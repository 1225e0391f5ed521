package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateBlob;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A path to values in the records of one type, whichever build saved each. Safe on any thread. */
public final class Field {
    /** Passes on a record's values: none, one, or several if the path goes through a list. */
    interface Reading {
        void read(String key, EntityRecord record, Consumer<Object> out);
    }

    /** The version of its type under which a state was saved. */
    public static final String TYPE_VERSION = ".typeVersion";

    private static final byte[] VERSION_ENTRY = StateBlob.VERSION_ENTRY.getBytes(UTF_8);
    private static final Map<String, Field> OWN = Stream.of(
                    own(".key", ShapeKind.STRING, (key, record) -> key),
                    own(
                            ".name",
                            ShapeKind.STRING,
                            (key, record) -> record.getEntity().getName()),
                    own(
                            ".scopeKey",
                            ShapeKind.STRING,
                            (key, record) -> record.getEntity().getLocation().getScope()),
                    own(".containerId", ShapeKind.STRING, (key, record) -> containerOf(record)),
                    own(
                            ".carrierKey",
                            ShapeKind.STRING,
                            (key, record) -> record.getEntity().getLocation().getCarrier()),
                    own(
                            ".owned",
                            ShapeKind.BOOLEAN,
                            (key, record) -> record.getEntity().getOwned()),
                    own(".version", ShapeKind.LONG, (key, record) -> record.getVersion()),
                    own(TYPE_VERSION, ShapeKind.LONG, (key, record) -> typeVersionOf(record)),
                    own(".savedAt", ShapeKind.LONG, (key, record) -> record.getSavedAt()))
            .collect(Collectors.toUnmodifiableMap(Field::path, field -> field));

    private final String path;
    private final List<Shape> leaves;
    private final boolean several;
    private final Reading reading;

    /** @param leaves the shapes that builds have given its values, the latest first */
    Field(String path, List<Shape> leaves, boolean several, Reading reading) {
        this.path = path;
        this.leaves = leaves;
        this.several = several;
        this.reading = reading;
    }

    /** One of the record's own fields, whose names start with a dot. */
    static Field own(String path) {
        Field field = OWN.get(path);
        if (field != null) return field;
        throw new IllegalArgumentException("a record has no field %s to query; it has %s"
                .formatted(path, String.join(", ", new TreeSet<>(OWN.keySet()))));
    }

    static long typeVersionOf(EntityRecord record) {
        ByteBuffer entry = StateBlob.view(record.getEntity().getState(), VERSION_ENTRY);
        return entry == null ? 1 : Codecs.INT.decode(StateBlob.bytesOf(entry));
    }

    static String containerOf(EntityRecord record) {
        Location at = record.getEntity().getLocation();
        return at.getCarrier().isEmpty() ? at.getContainer() : "";
    }

    private static Field own(String path, ShapeKind kind, BiFunction<String, EntityRecord, Object> value) {
        return new Field(
                path, List.of(Shapes.plain(kind)), false, (key, record, out) -> out.accept(value.apply(key, record)));
    }

    /** The same however it was spelt. */
    public String path() {
        return path;
    }

    /** A record's place in the order of this field. Throws a {@code StateException} if its state cannot be read. */
    public byte[] sortKey(String key, EntityRecord record) {
        List<Object> values = values(key, record);
        return values.isEmpty() ? new byte[] {SortKeys.ABSENT} : SortKeys.shortened(SortKeys.of(values.get(0)));
    }

    List<Object> values(String key, EntityRecord record) {
        List<Object> values = new ArrayList<>(1);
        reading.read(key, record, values::add);
        return values;
    }

    List<Shape> leaves() {
        return leaves;
    }

    Field requireSingle(String purpose) {
        if (several)
            throw new IllegalArgumentException(
                    "%s has a value for each element of a list, and so cannot be %s".formatted(path, purpose));
        return this;
    }
}
