package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Wire;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One partition's state. One thread at a time writes, restores and commits; any thread reads through {@link #view}.
 * There is no rollback: a store whose transaction failed is closed, which drops what was not committed.
 */
public final class PartitionStore implements AutoCloseable {
    /** The offset of a store that has seen nothing of a changelog. */
    public static final long NO_OFFSET = -1;

    private static final Logger LOG = LoggerFactory.getLogger(PartitionStore.class);

    private final StoreMemory memory;
    private final Wire wire;
    private final InstantSource clock;
    private final Disk disk;
    private final SlotCache cache;
    private final WriteBehind behind;
    private final Records records;
    private final ControlRows rows;
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final CommittedView view;
    private long controlOffset;
    private boolean intact = true;

    private PartitionStore(
            Path folder, int partition, Changelog.Origin origin, StoreMemory memory, Wire wire, InstantSource clock) {
        this.memory = memory;
        this.wire = wire;
        this.clock = clock;
        disk = new Disk(folder, memory.options(), memory.readers());
        try {
            adopt(folder, partition, origin);
            controlOffset = disk.getLong(RocksFormat.CONTROL_OFFSET, NO_OFFSET);
            cache = new SlotCache(memory);
            behind = new WriteBehind(memory, disk.getLong(RocksFormat.ENTITIES_OFFSET, NO_OFFSET), clock.millis());
            records = new Records(disk, wire.entities(), cache, behind);
            rows = new ControlRows(disk, wire.control());
        } catch (RuntimeException e) {
            disk.close();
            throw e;
        }
        view = new CommittedView(disk, cache, records, rows, wire.entities(), lock);
        memory.opened();
    }

    /** Opens the store in a folder, or an empty one if that is damaged. */
    public static PartitionStore open(
            Path folder, int partition, Changelog.Origin origin, StoreMemory memory, Wire wire, InstantSource clock) {
        try {
            return new PartitionStore(folder, partition, origin, memory, wire, clock);
        } catch (StoreException e) {
            if (!e.isDamaged()) throw e;
            return new PartitionStore(folder, partition, origin, memory, wire, clock);
        }
    }

    /** Keeps what is on disk only if replay can bring it up to date. */
    private void adopt(Path folder, int partition, Changelog.Origin origin) {
        byte[] expected = (RocksFormat.VERSION + " " + origin.id()).getBytes(UTF_8);
        byte[] found = disk.get(RocksFormat.ORIGIN);
        if (found != null) {
            long offset = disk.getLong(RocksFormat.ENTITIES_OFFSET, NO_OFFSET);
            long currentAtMs = disk.getLong(RocksFormat.CHECKPOINTED_AT, 0);
            boolean opens = Arrays.equals(found, expected)
                    || Arrays.equals(found, (RocksFormat.WITHOUT_FIELD_INDEXES + " " + origin.id()).getBytes(UTF_8));
            if (opens && !origin.mayHaveDroppedRemovals(partition, offset, currentAtMs)) {
                // So that a release which would not keep the indexes up does not open it again.
                if (!Arrays.equals(found, expected)) disk.put(RocksFormat.ORIGIN.getBytes(UTF_8), expected);
                return;
            }
            LOG.info("The store in {} is of another layout or topic, or too old, and is rebuilt from Kafka", folder);
            disk.wipe();
        }
        disk.stage(RocksFormat.ORIGIN, expected);
        disk.stageLong(RocksFormat.CHECKPOINTED_AT, clock.millis());
        disk.write();
    }

    /** The store as the rule sees it, with every write appended to the changelogs. */
    public LoggedLedger ledger(boolean alwaysWhole, Changelog.Writer changelogs) {
        return new LoggedLedger(records, rows, wire, alwaysWhole, changelogs);
    }

    /** Says which keys the ledger is about to be asked for and, by their index, in which place each may be, or null. */
    public void prefetch(String[] keys, IntFunction<@Nullable String> likelyPlaces) {
        records.prefetch(keys, likelyPlaces);
    }

    public CommittedView view() {
        return view;
    }

    /** Applies a committed record of a changelog. Follow a batch of them with a commit. */
    public void restore(Changelog changelog, String key, byte @Nullable [] value) {
        if (changelog == Changelog.CONTROL) {
            rows.restore(key, value);
        } else if (!PoseRecords.isKey(key)) {
            records.put(key, value == null ? null : Header.of(wire.entities().decode(value)), value);
        } else if (value != null) {
            restorePose(PoseRecords.entityOf(key), value);
        }
        // Each small pose record brings its whole entity into the cache, and only a commit evicts.
        if (uncommittedBytes() > memory.uncommittedBytes()) commit(changelog, offset(changelog));
    }

    private void restorePose(String key, byte[] value) {
        EntityRecord pose = wire.entities().decode(value);
        Header header = records.header(key);
        if (header != null && !header.deleted() && PoseRecords.continues(pose, header.epoch(), header.version())) {
            records.restorePose(key, header.movedBy(pose), value);
        }
    }

    /** The last offset of a changelog that is committed here. */
    public long offset(Changelog changelog) {
        return changelog == Changelog.CONTROL ? controlOffset : behind.offset();
    }

    public long uncommittedBytes() {
        return records.uncommittedBytes() + rows.uncommittedBytes();
    }

    /** Kafka has committed every write so far, and they cover this changelog at least up to the offset. */
    public void commit(Changelog changelog, long offset) {
        disk.checkSound();
        if (!intact) throw new IllegalStateException("an earlier commit of the store failed");
        intact = false;
        lock.writeLock().lock();
        try {
            int changed = records.commit();
            rows.commit();
            if (changelog == Changelog.CONTROL) controlOffset = offset;
            behind.advance(changelog == Changelog.ENTITIES ? offset : behind.offset(), clock.millis());
            int taken = 0;
            for (Slot slot = behind.takeDue(0, changed); slot != null; slot = behind.takeDue(++taken, changed)) {
                if (slot.dirty) records.stage(slot);
            }
            disk.write();
            cache.trim();
        } finally {
            lock.writeLock().unlock();
        }
        if (behind.wantsCheckpoint() || disk.unflushedBytes() > memory.writeBufferShare())
            checkpoint(memory.flushesAreBehind());
        intact = true;
    }

    /** Replay is idempotent, so the stored offset may trail what RocksDB has. It must never lead. */
    private void checkpoint(boolean wait) {
        disk.stageLong(RocksFormat.ENTITIES_OFFSET, behind.checkpoint());
        disk.stageLong(RocksFormat.CONTROL_OFFSET, controlOffset);
        disk.stageLong(RocksFormat.CHECKPOINTED_AT, clock.millis());
        disk.write();
        disk.flush(wait);
    }

    /** Writes all that is committed, so that the next start replays nothing. */
    @Override
    public void close() {
        view.close();
        lock.writeLock().lock();
        try (Disk closing = disk) {
            if (!intact || closing.isDamaged()) return;
            int staged = 0;
            for (Slot slot = behind.take(); slot != null; slot = behind.take()) {
                if (slot.dirty) records.stage(slot);
                if (++staged % 1_024 == 0) closing.write();
                if (closing.unflushedBytes() > memory.writeBufferShare()) closing.flush(memory.flushesAreBehind());
            }
            boolean moved = behind.offset() != closing.getLong(RocksFormat.ENTITIES_OFFSET, NO_OFFSET)
                    || controlOffset != closing.getLong(RocksFormat.CONTROL_OFFSET, NO_OFFSET);
            if (moved || staged > 0) checkpoint(true);
        } finally {
            cache.close();
            memory.closed();
            lock.writeLock().unlock();
        }
    }
}
