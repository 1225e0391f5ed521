package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.rule.Rule;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A partition's committed state, for any thread. Each call sees one commit and holds up the next, so it copies bytes and
 * leaves the decoding to the caller. Once the store has closed, calls throw {@link UnavailableException}.
 */
public final class CommittedView {
    /** Takes a key and a way to its encoded record, and says whether to go on. */
    @FunctionalInterface
    public interface Visitor {
        boolean visit(String key, Supplier<byte[]> record);
    }

    private final Disk disk;
    private final SlotCache cache;
    private final Records records;
    private final ControlRows rows;
    private final Lock lock;
    private final Searches searches;
    private volatile boolean open = true;
    private long inputOffset = -1;

    CommittedView(
            Disk disk,
            SlotCache cache,
            Records records,
            ControlRows rows,
            Framing<EntityRecord> framing,
            ReadWriteLock locks) {
        this.disk = disk;
        this.cache = cache;
        this.records = records;
        this.rows = rows;
        this.lock = locks.readLock();
        searches = new Searches(this, disk, records, framing, locks.writeLock());
    }

    public Searches searches() {
        return searches;
    }

    /** The encoded record of a key, unless it is absent or deleted. */
    public byte @Nullable [] get(String key) {
        return read(() -> Optional.ofNullable(disk.get(RocksFormat.INDEX_ENTRIES + key))
                        .map(RocksFormat::decode)
                        .filter(indexEntry -> !indexEntry.deleted())
                        .map(indexEntry -> record(key, indexEntry)))
                .orElse(null);
    }

    /** Visits the entity or message with a key, or the messages that it is the beginning of, in order and from a key on. */
    public void visitPublished(String key, String from, Visitor visitor) {
        boolean isMessage = MessageRecords.isKey(key);
        boolean isMailbox = isMessage && MessageRecords.idOf(key).isEmpty();
        read(() -> {
            disk.scan(
                    RocksFormat.INDEX_ENTRIES, Collections.max(List.of(key, from), Ledger.KEY_ORDER), (next, value) -> {
                        if (!(isMailbox ? next.startsWith(key) : next.equals(key))) return false;
                        IndexEntry indexEntry = RocksFormat.decode(value.get());
                        return (isMessage || !indexEntry.deleted())
                                && visitor.visit(next, () -> record(next, indexEntry));
                    });
            return true;
        });
    }

    /** Visits the records of places, one place after the other, each in key order from the first key given. */
    public void visitPlaces(List<String> places, String from, Visitor visitor) {
        read(() -> {
            boolean[] goOn = {true};
            for (int i = 0; i < places.size() && goOn[0]; i++) {
                disk.scan(RocksFormat.recordsIn(places.get(i)), from, (key, stored) -> {
                    goOn[0] = visitor.visit(key, newest(key, stored));
                    return goOn[0];
                });
            }
            return true;
        });
    }

    /**
     * Looks at up to a number of keys in order, and visits the records that may match a filter.
     *
     * @return the last key looked at, or empty if there are no more
     */
    public String visitKeys(Filter filter, String from, int maxKeys, Visitor visitor) {
        String prefix = Objects.requireNonNullElse(filter.keyPrefix(), "");
        return read(() -> {
            String[] last = {""};
            int[] left = {maxKeys};
            for (RocksFormat.Stretch stretch : RocksFormat.stretchesFor(filter)) {
                String start = Collections.max(List.of(from, prefix, stretch.from()), Ledger.KEY_ORDER);
                disk.scan(stretch.prefix(), start, (key, value) -> {
                    if (!key.startsWith(prefix) || !stretch.reaches(key)) return false;
                    IndexEntry indexEntry = RocksFormat.decode(
                            stretch.prefix().equals(RocksFormat.INDEX_ENTRIES)
                                    ? value.get()
                                    : Objects.requireNonNull(disk.get(RocksFormat.INDEX_ENTRIES + key), key));
                    boolean goOn = (!indexEntry.mayMatch(filter) || visitor.visit(key, () -> record(key, indexEntry)))
                            && --left[0] > 0;
                    if (!goOn) last[0] = key;
                    return goOn;
                });
                if (!last[0].isEmpty()) break;
            }
            return last[0];
        });
    }

    /** The least key that is greater than this one. */
    public static String after(String key) {
        return Disk.after(key);
    }

    public long count() {
        return records.committedCount();
    }

    public long countInScope(String scope) {
        return read(() -> disk.getLong(RocksFormat.SCOPES + scope, 0));
    }

    /** Whether an incarnation that a record names still holds it. */
    public boolean isAlive(long holder) {
        return read(() -> Rule.isAlive(holder, rows::committed));
    }

    /** The requests up to this offset are committed here. */
    public synchronized void reached(long offset) {
        inputOffset = offset;
        notifyAll();
    }

    /** Waits until this very store has committed the request at an offset. One that lost its partition never does. */
    public synchronized void awaitInput(long offset, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (inputOffset < offset) {
                long leftNanos = deadline - System.nanoTime();
                checkOpen();
                if (leftNanos <= 0) throw new UnavailableException("the store is behind the log");
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the read was interrupted", e);
        }
    }

    void close() {
        synchronized (this) {
            open = false;
            notifyAll();
        }
        searches.awaitEnd();
    }

    private byte[] record(String key, IndexEntry indexEntry) {
        return newest(key, () -> Objects.requireNonNull(disk.get(RocksFormat.recordsIn(indexEntry.place()) + key), key))
                .get();
    }

    private Supplier<byte[]> newest(String key, Supplier<byte[]> stored) {
        Slot slot = cache.find(key);
        return slot != null && slot.dirty ? () -> records.encoded(slot) : stored;
    }

    <T> T read(Supplier<T> reading) {
        lock.lock();
        try {
            checkOpen();
            return reading.get();
        } catch (StoreException e) {
            throw forReaders(e);
        } finally {
            lock.unlock();
        }
    }

    static RuntimeException forReaders(StoreException e) {
        return e.isDamaged() ? new UnavailableException("the partition is damaged, and is being rebuilt", e) : e;
    }

    void checkOpen() {
        if (!open) throw new UnavailableException("the partition has left this instance");
    }
}
