package dev.meshkeep.worker.layout;

import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** The entries that one type declares, at one version. */
public final class StateLayout {
    private final String typeName;
    private final List<Entry> entries;
    private final int version;
    private final byte[] encodedVersion;
    private final Map<Integer, Consumer<Map<String, byte[]>>> upgrades;

    public StateLayout(
            String typeName, List<Entry> entries, int version, Map<Integer, Consumer<Map<String, byte[]>>> upgrades) {
        this.typeName = typeName;
        this.entries = List.copyOf(entries);
        this.version = version;
        this.encodedVersion = Codecs.INT.encode(version);
        this.upgrades = Map.copyOf(upgrades);
        Set<String> names = new HashSet<>(Set.of(StateBlob.VERSION_ENTRY));
        for (Entry entry : entries) {
            if (!names.add(entry.name)) {
                throw new IllegalArgumentException(
                        "the type %s has two entries named %s".formatted(typeName, entry.name));
            }
        }
        if (upgrades.size() != version - 1
                || upgrades.keySet().stream().anyMatch(from -> from < 1 || from >= version)) {
            throw new IllegalArgumentException(
                    "the type %s is at version %d, and needs one upgrade from each earlier version"
                            .formatted(typeName, version));
        }
    }

    /** Starts a blob anew with an object's entries, and those that this build does not know. */
    public void write(Object entity, Map<String, byte[]> unknown, StateBlob.Builder blob) {
        blob.reset();
        for (Entry entry : entries) {
            try {
                entry.write(entity, blob);
            } catch (RuntimeException e) {
                throw failure(entry, e);
            }
        }
        if (version > 1) blob.add(StateBlob.VERSION_ENTRY, encodedVersion);
        if (!unknown.isEmpty()) unknown.forEach(blob::add);
    }

    /** Gives an object the values of a blob, and returns the entries that this build does not know. */
    public Map<String, byte[]> read(byte[] blob, Object entity) {
        Map<String, byte[]> stored = StateBlob.parse(blob);
        upgrade(stored);
        // Decode everything first, so that a bad entry leaves an object of the game's own as it was.
        Map<Entry, Consumer<Object>> steps = new LinkedHashMap<>();
        for (Entry entry : entries) {
            byte[] bytes = stored.remove(entry.name);
            if (bytes != null) attempt(entry, () -> steps.put(entry, entry.decode(bytes)));
        }
        steps.forEach((entry, step) -> attempt(entry, () -> step.accept(entity)));
        return stored.isEmpty() ? Map.of() : stored;
    }

    TypeInfo describe() {
        Map<String, Shape> shapes = new LinkedHashMap<>();
        entries.forEach(entry -> shapes.put(entry.name, entry.shape));
        return new TypeInfo(typeName, version, shapes);
    }

    private void upgrade(Map<String, byte[]> stored) {
        byte[] marker = stored.remove(StateBlob.VERSION_ENTRY);
        int from = marker == null ? 1 : Codecs.INT.decode(marker);
        if (from < 1 || from > version) {
            throw new StateException("it was saved at version %d of %s, and this build has version %d"
                    .formatted(from, typeName, version));
        }
        for (; from < version; from++)
            Objects.requireNonNull(upgrades.get(from)).accept(stored);
    }

    private static void attempt(Entry entry, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            throw failure(entry, e);
        }
    }

    private static StateException failure(Entry entry, RuntimeException e) {
        return new StateException(
                "field %s: %s".formatted(entry.name, e instanceof StateException ? e.getMessage() : e), e);
    }
}
