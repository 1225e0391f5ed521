package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A ledger on the heap, for the test kit and as the model that the RocksDB store must match. */
public class MemoryLedger implements Ledger {
    private record Stored(EntityRecord record, Header header) {}

    private final Map<String, Stored> records = new HashMap<>();
    private final NavigableSet<String> keys = new TreeSet<>(KEY_ORDER);
    private final NavigableMap<String, NavigableSet<String>> byPlace = new TreeMap<>(KEY_ORDER);
    private final Map<String, ControlRow> rows = new HashMap<>();
    private final NavigableSet<String> rowNames = new TreeSet<>(KEY_ORDER);

    @Override
    public @Nullable Header header(String key) {
        Stored stored = records.get(key);
        return stored == null ? null : stored.header();
    }

    @Override
    public EntityRecord record(String key) {
        return Objects.requireNonNull(records.get(key), key).record();
    }

    @Override
    public void put(String key, EntityRecord record, Header header) {
        Stored old = records.put(key, new Stored(record, header));
        if (old != null && old.header().place().equals(header.place())) return;
        if (old == null) keys.add(key);
        else unlist(key, old);
        byPlace.computeIfAbsent(header.place(), place -> new TreeSet<>(KEY_ORDER))
                .add(key);
    }

    @Override
    public void remove(String key) {
        Stored old = records.remove(key);
        if (old == null) return;
        keys.remove(key);
        unlist(key, old);
    }

    private void unlist(String key, Stored old) {
        byPlace.computeIfPresent(
                old.header().place(), (place, there) -> there.remove(key) && there.isEmpty() ? null : there);
    }

    @Override
    public List<String> keysIn(String place, String after, int limit) {
        NavigableSet<String> there = byPlace.get(place);
        return there == null ? List.of() : page(there, after, limit);
    }

    @Override
    public List<String> keysByPlace(String prefix, String from, int limit) {
        return byPlace.tailMap(prefix + from, true).entrySet().stream()
                .takeWhile(place -> place.getKey().startsWith(prefix))
                .flatMap(place -> place.getValue().stream())
                .limit(limit)
                .toList();
    }

    @Override
    public List<String> keys(String after, int limit) {
        return page(keys, after, limit);
    }

    @Override
    public long countInScope(String scope) {
        return records.values().stream()
                .map(Stored::header)
                .filter(header -> !header.deleted() && header.scope().equals(scope))
                .count();
    }

    @Override
    public @Nullable ControlRow row(String name) {
        return rows.get(name);
    }

    @Override
    public void putRow(String name, ControlRow row) {
        if (rows.put(name, row) == null) rowNames.add(name);
    }

    @Override
    public void removeRow(String name) {
        if (rows.remove(name) != null) rowNames.remove(name);
    }

    @Override
    public List<String> rowNames(String prefix) {
        return rowNames.tailSet(prefix, true).stream()
                .takeWhile(name -> name.startsWith(prefix))
                .toList();
    }

    private static List<String> page(NavigableSet<String> keys, String after, int limit) {
        return keys.tailSet(after, false).stream().limit(limit).toList();
    }
}
