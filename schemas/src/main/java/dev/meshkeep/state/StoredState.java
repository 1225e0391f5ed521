package dev.meshkeep.state;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A state's entries with their shapes, to be read and changed without the classes of the build that wrote them. */
public final class StoredState {
    private final Map<String, StoredValue> values = new LinkedHashMap<>();
    private @Nullable StateSchema writer;
    private int version;

    private StoredState(@Nullable StateSchema writer, int version) {
        this.writer = writer;
        this.version = version;
    }

    /** Throws a {@link StateException} if the blob is damaged, or points to a schema that the catalog lacks. */
    public static StoredState parse(byte[] blob, String typeName, SchemaCatalog catalog) {
        Map<String, byte[]> entries = StateBlob.parse(blob);
        byte[] marker = entries.remove(StateBlob.VERSION_ENTRY);
        byte[] stamped = entries.remove(Stamp.ENTRY);
        Stamp stamp = stamped == null ? new Stamp(List.of(0L), Map.of()) : Stamp.decode(stamped);
        List<StateSchema> schemas = stamp.schemas().stream()
                .filter(fingerprint -> fingerprint != 0)
                .map(fingerprint -> require(catalog, fingerprint))
                .toList();
        StoredState state = new StoredState(
                stamp.schemas().get(0) == 0 ? null : schemas.get(0), marker == null ? 1 : Codecs.INT.decode(marker));
        entries.forEach((name, bytes) -> {
            Shape speltOut = stamp.shapes().get(name);
            StateSchema origin = firstToDeclare(schemas, name);
            if (speltOut != null) {
                state.values.put(name, StoredValue.of(bytes, speltOut));
            } else {
                state.values.put(
                        name,
                        origin == null
                                ? state.unstamped(name, bytes, typeName, catalog)
                                : StoredValue.of(bytes, origin, name));
            }
        });
        return state;
    }

    /** A state as a schema would write it, with zeros for values. */
    public static StoredState outline(StateSchema writer) {
        StoredState state = new StoredState(writer, writer.version());
        new TreeMap<>(writer.info().getEntries())
                .forEach((name, shape) -> state.values.put(name, StoredValue.of(Shapes.zeroOf(shape), writer, name)));
        return state;
    }

    /** The same for a schema that may be its type's baseline, whose states have no stamp. */
    public static StoredState outline(StateSchema writer, SchemaCatalog catalog) {
        StoredState state = outline(writer);
        if (!writer.equals(catalog.baselineOf(writer.name()))) return state;
        state.writer = null;
        state.values.replaceAll((name, value) -> state.unstamped(name, value.bytes(), writer.name(), catalog));
        return state;
    }

    /** The entries, but for the stamp and the version. The map may be changed. */
    public Map<String, StoredValue> values() {
        return values;
    }

    /** Null if the state has no stamp, or has been brought to another version. */
    public @Nullable StateSchema writer() {
        return writer;
    }

    public int version() {
        return version;
    }

    /** Its entries are those of another version now, and of that schema if one is given. */
    public void become(int otherVersion, @Nullable StateSchema schema) {
        version = otherVersion;
        writer = schema;
    }

    public byte[] toBlob() {
        Map<String, byte[]> entries = entriesBeside(writer);
        if (version > 1) entries.put(StateBlob.VERSION_ENTRY, Codecs.INT.encode(version));
        return StateBlob.of(entries);
    }

    /** The entries, after a stamp that describes them and whatever a schema writes beside them. */
    public Map<String, byte[]> entriesBeside(@Nullable StateSchema first) {
        List<StateSchema> schemas = new ArrayList<>(first == null ? List.of() : List.of(first));
        Map<String, Shape> speltOut = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            Shape shape = value.shape();
            StateSchema declarer = firstToDeclare(schemas, name);
            StateSchema origin = value.origin();
            if (declarer == null && origin != null && Objects.equals(shape, origin.shapeOf(name))) {
                schemas.add(origin);
            } else if (shape != null && (declarer == null || !shape.equals(declarer.shapeOf(name)))) {
                speltOut.put(name, shape);
            }
        });
        List<Long> fingerprints = new ArrayList<>(first == null ? List.of(0L) : List.of());
        schemas.forEach(schema -> fingerprints.add(schema.fingerprint()));
        Map<String, byte[]> entries = new LinkedHashMap<>();
        if (!schemas.isEmpty() || !speltOut.isEmpty())
            entries.put(Stamp.ENTRY, new Stamp(fingerprints, speltOut).encode());
        values.forEach((name, value) -> entries.put(name, value.bytes()));
        return entries;
    }

    private StoredValue unstamped(String name, byte[] bytes, String typeName, SchemaCatalog catalog) {
        StateSchema baseline = catalog.baselineOf(typeName);
        Shape shape = baseline == null || baseline.version() != version ? null : baseline.shapeOf(name);
        if (baseline != null && shape != null) return StoredValue.ofBaseline(bytes, baseline, shape);
        List<Shape> guesses = new ArrayList<>();
        for (StateSchema schema : catalog.of(typeName)) {
            Shape guess =
                    schema.version() == version && catalog.isInUse(schema.fingerprint()) ? schema.shapeOf(name) : null;
            if (guess != null && !guesses.contains(guess)) guesses.add(guess);
        }
        return StoredValue.ofOneOf(bytes, guesses);
    }

    private static @Nullable StateSchema firstToDeclare(List<StateSchema> schemas, String name) {
        for (StateSchema schema : schemas) {
            if (schema.shapeOf(name) != null) return schema;
        }
        return null;
    }

    private static StateSchema require(SchemaCatalog catalog, long fingerprint) {
        StateSchema schema = catalog.find(fingerprint);
        if (schema == null) {
            throw new StateException(
                    ("it was saved with the schema %s, which this world does not have; let the build that saved"
                                    + " it join once, or import it from a snapshot or an export")
                            .formatted(Topics.hex(fingerprint)));
        }
        return schema;
    }
}
