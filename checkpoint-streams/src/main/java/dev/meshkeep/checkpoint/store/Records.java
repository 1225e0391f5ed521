package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.store.OpenChanges.Version;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition's records, as the writer sees them: the open transaction over the cache over RocksDB.
 *
 * <p>A version that changes where a key is listed or counted goes to RocksDB with its commit, so RocksDB's listings and
 * counts are always those of the committed state. Any other version is written behind.
 */
final class Records {
    /** A listing caches the records that it passes, since a claim asks for each of them next. */
    private static final int READ_AHEAD_BYTES = 1 << 20;

    private final Disk disk;
    private final Framing<EntityRecord> framing;
    private final SlotCache cache;
    private final WriteBehind behind;
    private final OpenChanges open = new OpenChanges();
    private volatile long count;

    Records(Disk disk, Framing<EntityRecord> framing, SlotCache cache, WriteBehind behind) {
        this.disk = disk;
        this.framing = framing;
        this.cache = cache;
        this.behind = behind;
        this.count = disk.getLong(Layout.COUNT, 0);
    }

    @Nullable
    Header header(String key) {
        return header(slot(key));
    }

    EntityRecord record(String key) {
        Slot slot = slot(key);
        Version version = open.of(slot);
        return framing.decode(version == null ? slot.copyOfRecord() : Objects.requireNonNull(version.bytes(), key));
    }

    void put(String key, @Nullable Header header, byte @Nullable [] record) {
        open.put(slot(key), header, record);
        behind.logged(record == null ? 0 : record.length);
    }

    List<String> keysIn(String place, String after, int limit) {
        List<String> keys = new ArrayList<>();
        long readAheadEnd = cache.growthSinceTrim() + READ_AHEAD_BYTES;
        disk.scan(Layout.recordsIn(place), Disk.after(after), (key, value) -> {
            Slot slot = cache.find(key);
            if (slot == null && cache.growthSinceTrim() < readAheadEnd) load(key, value.get());
            if (slot == null || slot.change == Slot.UNCHANGED || isIn(slot, place)) keys.add(key);
            return keys.size() < limit;
        });
        List<Slot> arrivals = open.arrivalsIn(place);
        return arrivals.isEmpty()
                ? keys
                : merge(keys, arrivals.stream().filter(slot -> isIn(slot, place)), after, limit);
    }

    List<String> keys(String after, int limit) {
        List<String> keys = new ArrayList<>();
        disk.scan(Layout.FILINGS, Disk.after(after), (key, value) -> {
            Slot slot = cache.find(key);
            if (slot == null || header(slot) != null) keys.add(key);
            return keys.size() < limit;
        });
        Stream<Slot> written =
                open.all().stream().filter(version -> version.header() != null).map(Version::slot);
        return merge(keys, written, after, limit);
    }

    long countInScope(String scope) {
        return disk.getLong(Layout.SCOPES + scope, 0) + countChanges().getOrDefault(scope, 0L);
    }

    /** The number of committed records. Safe on any thread. */
    long committedCount() {
        return count;
    }

    long uncommittedBytes() {
        return open.bytes() + cache.growthSinceTrim();
    }

    /** Makes the open versions the committed ones, stages those that cannot wait, and says how many there were. */
    int commit() {
        countChanges().forEach((scope, change) -> {
            long inScope = disk.getLong(Layout.SCOPES + scope, 0) + change;
            if (inScope == 0) {
                disk.stage(Layout.SCOPES + scope, null);
            } else {
                disk.stageLong(Layout.SCOPES + scope, inScope);
            }
            long total = count + change;
            count = total;
            disk.stageLong(Layout.COUNT, total);
        });
        int changed = open.all().size();
        open.all().forEach(this::commit);
        open.clear();
        return changed;
    }

    private void commit(Version version) {
        Slot slot = version.slot();
        Header header = version.header();
        slot.change = Slot.UNCHANGED;
        if (header != null && !version.refiles()) {
            slot.update(header);
            int moreBytes = slot.setRecord(Objects.requireNonNull(version.bytes()));
            cache.grew(moreBytes);
            behind.grew(slot, moreBytes);
            behind.add(slot);
            return;
        }
        Filing old = slot.filing();
        if (old != null) disk.stage(Layout.recordsIn(old.place()) + slot.key, null);
        behind.grew(slot, cache.fill(slot, header, version.bytes()));
        Filing filing = slot.filing();
        disk.stage(Layout.FILINGS + slot.key, filing == null ? null : Layout.encode(filing));
        stage(slot);
    }

    /** Stages a slot's committed record. */
    void stage(Slot slot) {
        Filing filing = slot.filing();
        if (filing != null) disk.stage(Layout.recordsIn(filing.place()) + slot.key, slot.copyOfRecord());
        slot.dirty = false;
    }

    private Map<String, Long> countChanges() {
        Map<String, Long> changes = new HashMap<>();
        for (Version version : open.all()) {
            if (version.refiles()) {
                count(changes, version.slot().header(), -1);
                count(changes, version.header(), 1);
            }
        }
        changes.values().removeIf(change -> change == 0);
        return changes;
    }

    private static void count(Map<String, Long> changes, @Nullable Header header, long change) {
        if (header != null && !header.deleted()) changes.merge(header.scope(), change, Long::sum);
    }

    private Slot slot(String key) {
        Slot slot = cache.find(key);
        if (slot != null) {
            slot.used = true;
            return slot;
        }
        byte[] filing = disk.get(Layout.FILINGS + key);
        if (filing == null) return cache.add(key);
        return load(
                key,
                Objects.requireNonNull(
                        disk.get(Layout.recordsIn(Layout.decode(filing).place()) + key), key));
    }

    private Slot load(String key, byte[] record) {
        Slot slot = cache.add(key);
        cache.fill(slot, Header.of(framing.decode(record)), record);
        return slot;
    }

    private @Nullable Header header(Slot slot) {
        Version version = open.of(slot);
        return version == null ? slot.header() : version.header();
    }

    private boolean isIn(Slot slot, String place) {
        Header header = header(slot);
        return header != null && header.place().equals(place);
    }

    private static List<String> merge(List<String> stored, Stream<Slot> written, String after, int limit) {
        Stream<String> later = written.map(slot -> slot.key).filter(key -> Ledger.KEY_ORDER.compare(key, after) > 0);
        return Stream.concat(stored.stream(), later)
                .sorted(Ledger.KEY_ORDER)
                .distinct()
                .limit(limit)
                .toList();
    }
}
