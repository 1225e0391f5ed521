package dev.meshkeep.checkpoint.store;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.store.OpenChanges.Version;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One partition's records, as the writer sees them: the open transaction over the cache over RocksDB.
 *
 * <p>A version that changes where a key is listed or counted goes to RocksDB with its commit, so RocksDB's listings and
 * counts are always those of the committed state. Any other version is written behind.
 */
final class Records {
    /** Beside a smaller record, a pose record and its key would save next to nothing. */
    private static final int MIN_BASE_BYTES = 256;

    private static final byte[] LISTED = {};

    private final Disk disk;
    private final Framing<EntityRecord> framing;
    private final SlotCache cache;
    private final WriteBehind behind;
    private final OpenChanges open = new OpenChanges();
    private final SlotLoader loader;
    private final KeyLists lists;
    private final FieldIndexes indexes;
    private volatile long count;

    Records(Disk disk, Framing<EntityRecord> framing, SlotCache cache, WriteBehind behind) {
        this.disk = disk;
        this.framing = framing;
        this.cache = cache;
        this.behind = behind;
        this.loader = new SlotLoader(disk, framing, cache);
        this.lists = new KeyLists(disk, cache, loader, open);
        this.indexes = new FieldIndexes(disk, framing);
        this.count = disk.getLong(RocksFormat.COUNT, 0);
    }

    @Nullable
    Header header(String key) {
        return open.header(loader.slot(key));
    }

    void prefetch(String[] keys, IntFunction<@Nullable String> likelyPlaces) {
        loader.prefetch(keys, likelyPlaces);
    }

    FieldIndexes indexes() {
        return indexes;
    }

    KeyLists lists() {
        return lists;
    }

    EntityRecord record(String key) {
        Slot slot = loader.slot(key);
        Version version = open.of(slot);
        if (version == null) return merged(slot.copyOfWhole(), slot.copyOfPose());
        return merged(version.whole() == null ? slot.copyOfWhole() : version.whole(), version.pose());
    }

    void put(String key, @Nullable Header header, byte @Nullable [] record) {
        Slot slot = loader.slot(key);
        slot.base = header == null || record == null || record.length < MIN_BASE_BYTES ? 0 : header.version();
        slot.posesInARow = 0;
        slot.poseIsUnpublished = false;
        open.put(slot, header, record);
        behind.logged(record == null ? 0 : record.length);
    }

    Slot slot(String key) {
        return loader.slot(key);
    }

    /** Takes a pose record from the changelog. */
    void restorePose(String key, Header header, byte[] pose) {
        Slot slot = loader.slot(key);
        open.putPose(slot, header, pose);
        countPose(slot, pose);
    }

    void putUnpublishedPose(Slot slot, Header header, byte[] pose) {
        open.putPose(slot, header, pose);
        slot.poseIsUnpublished = true;
    }

    /** Takes a slot with its newest version, which is a pose record. */
    @FunctionalInterface
    interface PoseVisitor {
        void visit(Slot slot, Header header, byte[] pose);
    }

    void forEachUnpublishedPose(PoseVisitor visitor) {
        for (Version version : open.all()) {
            if (version.slot().poseIsUnpublished)
                visitor.visit(version.slot(), requireNonNull(version.header()), requireNonNull(version.pose()));
        }
    }

    /** False if the changelog needs the whole record instead. */
    boolean publishAsPose(Slot slot, byte[] pose) {
        if (slot.base == 0 || slot.posesInARow >= PoseRecords.MAX_IN_A_ROW) return false;
        countPose(slot, pose);
        return true;
    }

    private void countPose(Slot slot, byte[] pose) {
        slot.posesInARow++;
        slot.poseIsUnpublished = false;
        behind.logged(pose.length);
    }

    /** A slot's committed record. Safe on a reader's thread. */
    byte[] encoded(Slot slot) {
        byte[] pose = slot.copyOfPose();
        return pose == null ? slot.copyOfWhole() : framing.encode(merged(slot.copyOfWhole(), pose));
    }

    /** Meets the keys, of some types, whose committed record is newer than RocksDB's. Safe on a reader's thread. */
    void forEachUnwritten(Predicate<String> types, Consumer<String> visitor) {
        for (Slot slot : behind.queued()) {
            IndexEntry filed = slot.indexEntry();
            if (slot.dirty && filed != null && types.test(filed.type())) visitor.accept(slot.key);
        }
    }

    /** A key's committed record, if RocksDB still lacks it. Safe on a reader's thread. */
    @Nullable
    EntityRecord unwritten(String key) {
        Slot slot = cache.find(key);
        return slot != null && slot.dirty ? merged(slot.copyOfWhole(), slot.copyOfPose()) : null;
    }

    private EntityRecord merged(byte[] whole, byte @Nullable [] pose) {
        return pose == null ? framing.decode(whole) : PoseRecords.onto(framing.decode(whole), framing.decode(pose));
    }

    long countInScope(String scope) {
        return disk.getLong(RocksFormat.SCOPES + scope, 0) + countChanges().getOrDefault(scope, 0L);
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
            long inScope = disk.getLong(RocksFormat.SCOPES + scope, 0) + change;
            if (inScope == 0) {
                disk.stage(RocksFormat.SCOPES + scope, null);
            } else {
                disk.stageLong(RocksFormat.SCOPES + scope, inScope);
            }
            long total = count + change;
            count = total;
            disk.stageLong(RocksFormat.COUNT, total);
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
            if (version.whole() != null) grew(slot, slot.setRecord(version.whole()));
            if (version.pose() != null) grew(slot, slot.setPose(version.pose()));
            behind.add(slot);
            return;
        }
        IndexEntry old = slot.indexEntry();
        if (header == null) cache.emptied();
        // As most messages do, it came and went between two commits.
        if (header == null && old == null) return;
        behind.grew(slot, cache.fill(slot, header, version.whole()));
        if (version.pose() != null) grew(slot, slot.setPose(version.pose()));
        refile(slot.key, old, slot.indexEntry());
        stage(slot, old);
        slot.imported = old == null && header != null && header.holder() == 0 && !MessageRecords.isKey(slot.key);
    }

    private void refile(String key, @Nullable IndexEntry from, @Nullable IndexEntry to) {
        if (from != null) {
            disk.stage(RocksFormat.recordsIn(from.place()) + key, null);
            cache.listings().remove(from.place(), key);
        }
        if (to != null) cache.listings().add(to.place(), key);
        disk.stage(RocksFormat.INDEX_ENTRIES + key, to == null ? null : RocksFormat.encode(to));
        List<String> before = RocksFormat.indexesOf(key, from);
        List<String> now = RocksFormat.indexesOf(key, to);
        for (String index : before) if (!now.contains(index)) disk.stage(index + key, null);
        for (String index : now) if (!before.contains(index)) disk.stage(index + key, LISTED);
    }

    private void grew(Slot slot, int moreBytes) {
        cache.grew(moreBytes);
        behind.grew(slot, moreBytes);
    }

    /** Stages a slot's committed record. */
    void stage(Slot slot) {
        stage(slot, slot.indexEntry());
    }

    private void stage(Slot slot, @Nullable IndexEntry onDisk) {
        IndexEntry indexEntry = slot.indexEntry();
        byte[] record = indexEntry == null ? null : encoded(slot);
        if (indexEntry != null) disk.stage(RocksFormat.recordsIn(indexEntry.place()) + slot.key, record);
        indexes.stage(slot.key, onDisk, indexEntry, record);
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
}
