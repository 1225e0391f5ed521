package dev.meshkeep.worker.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.engine.TypeFields;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.Fit;
import dev.meshkeep.state.Resolution;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the entries that one type declares, and reads them from the state of any build. */
public final class StateCodec {
    private static final byte[] STAMP = Stamp.ENTRY.getBytes(UTF_8);

    private final StateSchema schema;
    private final List<Entry> entries;
    private final Map<String, Codec<?>> codecs = new HashMap<>();
    private final Evolution evolution;
    private final @Nullable Supplier<?> factory;
    private final byte[] stamp;
    private final byte[] encodedVersion;

    /** The entries and comparators that are known to come back together. */
    private final Set<List<Object>> provenOrders = ConcurrentHashMap.newKeySet();

    /** @param names the type's name, then its former names */
    public StateCodec(
            List<String> names,
            Lifetime lifetime,
            List<Entry> entries,
            Evolution evolution,
            List<String> indexed,
            @Nullable Supplier<?> factory) {
        this.entries = List.copyOf(entries);
        this.evolution = evolution;
        this.factory = factory;
        String typeName = names.get(0);
        Map<String, Shape> shapes = new LinkedHashMap<>();
        for (Entry entry : entries) {
            if (codecs.put(entry.name, entry.codec) != null
                    || Set.of(StateBlob.VERSION_ENTRY, Stamp.ENTRY).contains(entry.name)) {
                throw new IllegalArgumentException(
                        "the type %s has two entries named %s".formatted(typeName, entry.name));
            }
            shapes.put(entry.name, entry.codec.shape());
        }
        List<String> derived = entries.stream()
                .filter(entry -> entry.derived)
                .map(entry -> entry.name)
                .toList();
        evolution.check(
                typeName,
                Stream.concat(shapes.keySet().stream(), derived.stream().map(Resolution::fieldOf))
                        .collect(Collectors.toSet()));
        schema = new StateSchema(new TypeInfo(
                typeName,
                evolution.version(),
                shapes,
                lifetime,
                List.copyOf(names.subList(1, names.size())),
                derived,
                evolution.renamed(),
                evolution.removed(),
                indexed));
        if (!indexed.isEmpty()) TypeFields.checkIndexes(schema);
        stamp = Stamp.of(schema).encode();
        encodedVersion = Codecs.INT.encode(evolution.version());
    }

    public StateSchema schema() {
        return schema;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Starts a blob anew with an object's entries, and those that {@link #read} returned for it. */
    public void write(Object entity, Map<String, byte[]> carried, StateBlob.Builder blob) {
        blob.reset();
        if (!carried.isEmpty()) carried.forEach(blob::add);
        if (carried.isEmpty() && !entries.isEmpty()) blob.add(STAMP, stamp);
        for (Entry entry : entries) {
            try {
                entry.write(entity, blob);
                Set<Class<?>> comparators = blob.value().takeComparators();
                if (!comparators.isEmpty()) requireOrderComesBack(entry, entity, comparators);
            } catch (Throwable thrown) {
                throw failure("field " + entry.name, thrown);
            }
        }
        if (evolution.version() > 1) blob.add(StateBlob.VERSION_ENTRY, encodedVersion);
    }

    /**
     * Gives an object the values of a blob. Returns the entries that this build has no use for, with a stamp that covers
     * them, or nothing if there are none.
     */
    public Map<String, byte[]> read(byte[] blob, String typeName, SchemaCatalog catalog, Object entity) {
        return give(convert(blob, typeName, catalog), Map.of(), entity);
    }

    /** The same for an object that has the values of another blob, of which it keeps those that are equal. */
    public Map<String, byte[]> readChanges(byte[] present, byte[] blob, SchemaCatalog catalog, Object entity) {
        return give(
                convert(blob, schema.name(), catalog),
                convert(present, schema.name(), catalog).values(),
                entity);
    }

    private record Converted(Map<String, byte[]> values, Map<String, byte[]> carried) {}

    private Converted convert(byte[] blob, String typeName, SchemaCatalog catalog) {
        Map<String, byte[]> values = StateBlob.parse(blob);
        Map<String, byte[]> carried = Map.of();
        if (!isOwn(values)) {
            StoredState state = StoredState.parse(blob, typeName, catalog);
            evolution.upgrade(state);
            Resolution resolution = new Resolution(state, schema);
            values = resolution.convert(codecs::get);
            state.values().keySet().retainAll(new HashSet<>(resolution.spare()));
            if (!state.values().isEmpty()) carried = state.entriesBeside(schema);
        }
        return new Converted(values, carried);
    }

    private Map<String, byte[]> give(Converted state, Map<String, byte[]> present, Object entity) {
        // Decode everything first, so that a bad entry leaves an object of the game's own as it was.
        Map<Entry, Consumer<Object>> steps = new LinkedHashMap<>();
        for (Entry entry : entries) {
            byte[] bytes = state.values().get(entry.name);
            if (bytes != null && !Arrays.equals(bytes, present.get(entry.name)))
                attempt(entry, () -> steps.put(entry, entry.decode(bytes)));
        }
        steps.forEach((entry, step) -> attempt(entry, () -> step.accept(entity)));
        return state.carried();
    }

    /** Throws what {@link #read} would for the shapes and values of a blob, without an object. */
    public void checkReadable(byte[] blob, String typeName, SchemaCatalog catalog) {
        StoredState state = StoredState.parse(blob, typeName, catalog);
        evolution.upgrade(state);
        new Resolution(state, schema).convert(codecs::get);
    }

    /** How well it reads states with this outline. The upgrades run on it, to see what shapes they leave. */
    public Fit reading(StoredState state) {
        try {
            evolution.upgrade(state);
        } catch (StateException needsRealValues) {
            return Fit.ALWAYS;
        }
        return new Resolution(state, schema).fit();
    }

    public boolean downgradesTo(int version) {
        return evolution.reaches(version);
    }

    /** A blob that it has written, as an earlier build would have it. */
    public byte[] downgrade(byte[] blob, SchemaCatalog catalog, StateSchema earlier) {
        StoredState state = StoredState.parse(blob, schema.name(), catalog);
        evolution.downgrade(state, earlier);
        return state.toBlob();
    }

    static StateException failure(String where, Throwable thrown) {
        return new StateException(
                "%s: %s".formatted(where, thrown instanceof StateException ? thrown.getMessage() : thrown), thrown);
    }

    private boolean isOwn(Map<String, byte[]> stored) {
        return Arrays.equals(stored.get(Stamp.ENTRY), stamp)
                && Arrays.equals(stored.get(StateBlob.VERSION_ENTRY), evolution.version() > 1 ? encodedVersion : null)
                && stored.keySet().stream().filter(codecs::containsKey).count()
                        == stored.size() - (evolution.version() > 1 ? 2 : 1);
    }

    private void requireOrderComesBack(Entry entry, Object entity, Set<Class<?>> comparators) {
        List<Object> order = List.of(entry, comparators);
        if (factory == null || provenOrders.contains(order)) return;
        if (!entry.keepsComparators(entity, factory.get())) {
            throw new StateException("a sorted map or set in it would come back without its comparator;"
                    + " have the factory start the field as such a one, or restore the order with Codec.map");
        }
        provenOrders.add(order);
    }

    private void attempt(Entry entry, Runnable step) {
        try {
            step.run();
        } catch (Throwable thrown) {
            throw failure("%s, field %s".formatted(schema.name(), entry.name), thrown);
        }
    }
}
