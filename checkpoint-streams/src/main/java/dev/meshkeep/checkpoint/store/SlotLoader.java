package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the slot of a key, and fills it from RocksDB if it was not cached. For the writer alone. */
record SlotLoader(Disk disk, Framing<EntityRecord> framing, SlotCache cache) {
    /**
     * Caches the records of many keys, in less time than one by one.
     *
     * @param likelyPlaces by the index of a key, where its record probably is, or null. A right guess saves one read of two.
     */
    void prefetch(String[] keys, IntFunction<@Nullable String> likelyPlaces) {
        if (cache.prefetch(keys)) return;
        Map<String, String> guesses = new LinkedHashMap<>();
        for (int i = 0; i < keys.length; i++) {
            String place = cache.find(keys[i]) == null ? likelyPlaces.apply(i) : null;
            if (place != null) guesses.put(keys[i], RocksFormat.recordsIn(place) + keys[i]);
        }
        Iterator<byte @Nullable []> records =
                disk.getAll(List.copyOf(guesses.values())).iterator();
        for (String key : guesses.keySet()) {
            byte[] record = records.next();
            if (record != null) load(key, record);
        }
        fetch(Stream.of(keys).filter(key -> cache.find(key) == null).distinct().toList());
    }

    Slot slot(String key) {
        Slot slot = cache.find(key);
        if (slot != null) {
            slot.used = true;
            return slot;
        }
        fetch(List.of(key));
        return Objects.requireNonNull(cache.find(key));
    }

    private void fetch(List<String> missing) {
        List<byte @Nullable []> indexEntries = disk.getAll(
                missing.stream().map(key -> RocksFormat.INDEX_ENTRIES + key).toList());
        List<String> stored = new ArrayList<>();
        List<String> addresses = new ArrayList<>();
        for (int i = 0; i < missing.size(); i++) {
            String key = missing.get(i);
            byte[] indexEntry = indexEntries.get(i);
            if (indexEntry == null) {
                cache.add(key);
            } else {
                stored.add(key);
                addresses.add(
                        RocksFormat.recordsIn(RocksFormat.decode(indexEntry).place()) + key);
            }
        }
        List<byte @Nullable []> records = disk.getAll(addresses);
        for (int i = 0; i < stored.size(); i++)
            load(stored.get(i), Objects.requireNonNull(records.get(i), stored.get(i)));
    }

    Slot load(String key, byte[] record) {
        Slot slot = cache.add(key);
        cache.fill(slot, Header.of(framing.decode(record)), record);
        return slot;
    }
}
