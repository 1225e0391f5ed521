package dev.meshkeep.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which entries the states of one type have, by what their stamps say. Safe on any thread. */
final class Layouts {
    /** An entry that a state may have, and the field that it holds. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(String name, byte[] utf8Name, String field, Shape shape, Map<String, Optional<Selector>> selectors) {
        /** @param steps what follows the field's name in the path */
        Optional<Selector> selector(String path, List<String> steps) {
            Optional<Selector> known = selectors.get(path);
            if (known != null) return known;
            if (selectors.size() >= MAX_KEPT) selectors.clear();
            return selectors.computeIfAbsent(path, unused -> Selector.ifPresent(shape, steps));
        }
    }

    /** By field, the entries that may hold it. The first that a state has counts. */
    record Layout(Map<String, List<Entry>> byField) {}

    private static final byte[] STAMP = Stamp.ENTRY.getBytes(UTF_8);
    private static final byte[] VERSION = StateBlob.VERSION_ENTRY.getBytes(UTF_8);
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);
    private static final int MAX_KEPT = 1_024;

    private record Marks(ByteBuffer stamp, ByteBuffer version) {}

    private record Known(Marks marks, Layout layout) {}

    private final SchemaCatalog catalog;
    private final List<StateSchema> forUnstamped;
    private final UnaryOperator<String> fieldOf;
    private final Map<Marks, Layout> kept = new ConcurrentHashMap<>();

    /** Nearly every state is stamped like the one before it. */
    private volatile @Nullable Known last;

    /** @param forUnstamped the schemas that may describe an entry which no stamp does, the likeliest first */
    Layouts(SchemaCatalog catalog, List<StateSchema> forUnstamped, UnaryOperator<String> fieldOf) {
        this.catalog = catalog;
        this.forUnstamped = forUnstamped;
        this.fieldOf = fieldOf;
    }

    /** Throws a {@link StateException} if the state is damaged, or points to a schema that is not its type's. */
    Layout of(ByteBuffer state) {
        Marks marks = new Marks(
                Objects.requireNonNullElse(StateBlob.view(state, STAMP), NOTHING),
                Objects.requireNonNullElse(StateBlob.view(state, VERSION), NOTHING));
        Known known = last;
        if (known != null && known.marks.equals(marks)) return known.layout;
        if (kept.size() >= MAX_KEPT) kept.clear();
        Marks copy = new Marks(
                ByteBuffer.wrap(StateBlob.bytesOf(marks.stamp)), ByteBuffer.wrap(StateBlob.bytesOf(marks.version)));
        Layout layout = kept.computeIfAbsent(copy, this::describe);
        last = new Known(copy, layout);
        return layout;
    }

    /** As {@link StoredState#parse} has it: a shape that is spelt out, or else that of the first schema to declare it. */
    private Layout describe(Marks marks) {
        Stamp stamp = marks.stamp.hasRemaining()
                ? Stamp.decode(StateBlob.bytesOf(marks.stamp))
                : new Stamp(List.of(), Map.of());
        int version = marks.version.hasRemaining() ? Codecs.INT.decode(StateBlob.bytesOf(marks.version)) : 1;
        Map<String, Shape> shapes = new LinkedHashMap<>();
        Stream.concat(
                        stamp.schemas().stream()
                                .filter(fingerprint -> fingerprint != 0)
                                .map(this::schemaOf),
                        forUnstamped.stream().filter(schema -> schema.version() == version))
                .forEach(schema -> new TreeMap<>(schema.info().getEntries()).forEach(shapes::putIfAbsent));
        shapes.putAll(stamp.shapes());
        Map<String, List<Entry>> byField = new LinkedHashMap<>();
        shapes.forEach((name, shape) -> {
            Entry entry = new Entry(name, name.getBytes(UTF_8), fieldOf.apply(name), shape, new ConcurrentHashMap<>());
            byField.computeIfAbsent(entry.field, field -> new ArrayList<>()).add(entry);
        });
        return new Layout(byField);
    }

    private StateSchema schemaOf(long fingerprint) {
        StateSchema schema = catalog.find(fingerprint);
        if (schema == null) throw new StateException("its type has no schema " + Topics.hex(fingerprint));
        return schema;
    }
}
