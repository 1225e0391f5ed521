package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.wire.Framing;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One partition's control rows. They change seldom, so each goes to RocksDB with its commit. */
final class ControlRows {
    private static final int HASHES = 1 << 21;
    private static final int MAX_CACHED = 4_096;
    private static final int MAX_CACHED_ROW_BYTES = 256;

    private final Disk disk;
    private final Framing<ControlRow> framing;
    private final NavigableMap<String, Optional<byte[]>> open = new TreeMap<>(Ledger.KEY_ORDER);
    /** Every create and move asks for the claim on its place. */
    private final Map<String, ControlRow> cached = new HashMap<>();

    /**
     * A bit for the hash of each name that may have a row. A create asks for three rows that hardly ever exist, and RocksDB
     * takes longer to say so than to store the record.
     */
    private final BitSet hashes = new BitSet(HASHES);

    private int hashesAdded;
    private long openBytes;

    ControlRows(Disk disk, Framing<ControlRow> framing) {
        this.disk = disk;
        this.framing = framing;
        rehash();
    }

    @Nullable
    ControlRow get(String name) {
        ControlRow row = cached.get(name);
        if (row != null || !hashes.get(hashOf(name))) return row;
        Optional<byte[]> written = open.get(name);
        byte[] bytes = written == null ? disk.get(RocksFormat.ROWS + name) : written.orElse(null);
        if (bytes == null) return null;
        row = framing.decode(bytes);
        if (cached.size() >= MAX_CACHED) cached.clear();
        if (bytes.length <= MAX_CACHED_ROW_BYTES) cached.put(name, row);
        return row;
    }

    /** Safe on any thread. */
    @Nullable
    ControlRow committed(String name) {
        byte[] bytes = disk.get(RocksFormat.ROWS + name);
        return bytes == null ? null : framing.decode(bytes);
    }

    void put(String name, byte @Nullable [] row) {
        cached.remove(name);
        if (row != null && !hashes.get(hashOf(name))) {
            hashes.set(hashOf(name));
            hashesAdded++;
        }
        open.put(name, Optional.ofNullable(row));
        openBytes += 200 + (row == null ? 0 : row.length);
    }

    List<String> names(String prefix) {
        Set<String> names = new TreeSet<>(Ledger.KEY_ORDER);
        disk.scan(RocksFormat.ROWS + prefix, "", (rest, value) -> names.add(prefix + rest));
        for (Map.Entry<String, Optional<byte[]>> row :
                open.tailMap(prefix, true).entrySet()) {
            if (!row.getKey().startsWith(prefix)) break;
            if (row.getValue().isPresent()) {
                names.add(row.getKey());
            } else {
                names.remove(row.getKey());
            }
        }
        return List.copyOf(names);
    }

    long uncommittedBytes() {
        return openBytes;
    }

    void commit() {
        if (hashesAdded > HASHES / 8) rehash();
        open.forEach((name, row) -> disk.stage(RocksFormat.ROWS + name, row.orElse(null)));
        open.clear();
        openBytes = 0;
    }

    /** Forgets the names of the rows that are gone. */
    private void rehash() {
        hashes.clear();
        disk.scan(RocksFormat.ROWS, "", (name, value) -> {
            hashes.set(hashOf(name));
            return true;
        });
        open.keySet().forEach(name -> hashes.set(hashOf(name)));
        hashesAdded = 0;
    }

    private static int hashOf(String name) {
        return Math.floorMod(name.hashCode(), HASHES);
    }
}
