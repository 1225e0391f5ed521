package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A ledger on the heap, for the test kit and as the model that the RocksDB store must match. */
public class MemoryLedger implements Ledger {
    private record Stored(EntityRecord record, Header header) {}

    private final NavigableMap<String, Stored> records = new TreeMap<>(KEY_ORDER);
    private final NavigableMap<String, NavigableSet<String>> byPlace = new TreeMap<>(KEY_ORDER);
    private final NavigableMap<String, ControlRow> rows = new TreeMap<>(KEY_ORDER);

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
        unlist(key);
        records.put(key, new Stored(record, header));
        byPlace.computeIfAbsent(header.place(), place -> new TreeSet<>(KEY_ORDER))
                .add(key);
    }

    @Override
    public void remove(String key) {
        unlist(key);
    }

    private void unlist(String key) {
        Stored old = records.remove(key);
        if (old != null) {
            byPlace.computeIfPresent(old.header().place(), (place, keys) -> {
                keys.remove(key);
                return keys.isEmpty() ? null : keys;
            });
        }
    }

    @Override
    public List<String> keysIn(String place, String after, int limit) {
        NavigableSet<String> keys = byPlace.get(place);
        return keys == null ? List.of() : page(keys, after, limit);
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
        return page(records.navigableKeySet(), after, limit);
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
        rows.put(name, row);
    }

    @Override
    public void removeRow(String name) {
        rows.remove(name);
    }

    @Override
    public List<String> rowNames(String prefix) {
        return rows.tailMap(prefix, true).keySet().stream()
                .takeWhile(name -> name.startsWith(prefix))
                .toList();
    }

    private static List<String> page(NavigableSet<String> keys, String after, int limit) {
        return keys.tailSet(after, false).stream().limit(limit).toList();
    }
}
