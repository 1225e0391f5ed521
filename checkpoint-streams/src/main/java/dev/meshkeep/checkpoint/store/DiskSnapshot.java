package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.engine.Range;
import dev.meshkeep.query.engine.SortKeys;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/** RocksDB as of one moment, for one thread. Close it before the disk. */
final class DiskSnapshot implements AutoCloseable {
    /** Takes a key without its prefix, and says whether to go on. */
    interface Visitor {
        boolean visit(byte[] key, Supplier<byte[]> value);
    }

    private final RocksDB db;
    private final Function<RocksDBException, StoreException> failure;
    private final Snapshot snapshot;
    private final ReadOptions single;

    DiskSnapshot(RocksDB db, Function<RocksDBException, StoreException> failure) {
        this.db = db;
        this.failure = failure;
        snapshot = db.getSnapshot();
        single = new ReadOptions().setSnapshot(snapshot);
    }

    byte @Nullable [] get(String key) {
        try {
            return db.get(single, key.getBytes(UTF_8));
        } catch (RocksDBException e) {
            throw failure.apply(e);
        }
    }

    /**
     * Visits a range of the keys with a prefix, and says whether it came to its end.
     *
     * @param caches false for a scan that would push all else out of the block cache
     */
    boolean scan(byte[] prefix, Range range, boolean backwards, boolean caches, Visitor visitor) {
        if (range.isEmpty()) return true;
        try (Slice from = new Slice(SortKeys.joined(prefix, range.from()));
                Slice until = new Slice(SortKeys.joined(prefix, range.until()));
                ReadOptions bounded = new ReadOptions()
                        .setSnapshot(snapshot)
                        .setFillCache(caches)
                        .setIterateLowerBound(from)
                        .setIterateUpperBound(until);
                RocksIterator rows = db.newIterator(bounded)) {
            Supplier<byte[]> value = rows::value;
            Runnable step = backwards ? rows::prev : rows::next;
            if (backwards) rows.seekToLast();
            else rows.seekToFirst();
            for (; rows.isValid(); step.run()) {
                byte[] key = rows.key();
                if (!visitor.visit(Arrays.copyOfRange(key, prefix.length, key.length), value)) return false;
            }
            rows.status();
            return true;
        } catch (RocksDBException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void close() {
        single.close();
        db.releaseSnapshot(snapshot);
    }
}
