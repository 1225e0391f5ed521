package dev.meshkeep.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.engine.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One RocksDB. It has no write-ahead log, because the changelog is one: after a crash it holds the writes up to its last
 * flush. Any thread may read; one writes.
 */
final class Disk implements AutoCloseable {
    /** Takes a key without its prefix, and says whether to go on. */
    interface Visitor {
        boolean visit(String key, Supplier<byte[]> value);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Disk.class);

    private static final int KEYS_PER_READER = 64;

    /** A file that tells the next open to start empty. */
    private static final String DAMAGED = "DAMAGED";

    private final Path folder;
    private final Options options;
    private final Executor readers;
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private RocksDB db;
    private @Nullable WriteBatch batch;
    private long unflushedBytes;
    private volatile @Nullable StoreException damage;

    Disk(Path folder, Options options, Executor readers) {
        this.readers = readers;
        this.folder = folder;
        this.options = options;
        this.db = open();
    }

    private RocksDB open() {
        try {
            if (Files.exists(folder.resolve(DAMAGED))) deleteFiles();
            Files.createDirectories(folder);
            return RocksDB.open(options, folder.toString());
        } catch (IOException | RocksDBException e) {
            throw failure(e);
        }
    }

    void wipe() {
        db.close();
        try {
            deleteFiles();
        } catch (IOException e) {
            throw failure(e);
        }
        db = open();
    }

    /** What is left after a crash in here is still marked. */
    private void deleteFiles() throws IOException {
        Path mark = Files.write(folder.resolve(DAMAGED), new byte[0]);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(file -> !file.equals(mark)).toList()) Utils.delete(file.toFile());
        }
        Files.delete(mark);
    }

    /** Throws if any thread has found the files damaged, so that the writer has the store rebuilt. */
    void checkSound() {
        StoreException found = damage;
        if (found != null) throw found;
    }

    boolean isDamaged() {
        return damage != null;
    }

    private StoreException failure(Exception cause) {
        if (!(cause instanceof RocksDBException refusal && isDamage(refusal)))
            return new StoreException(folder, cause, false);
        try {
            Files.write(folder.resolve(DAMAGED), new byte[0]);
        } catch (IOException e) {
            return new StoreException(folder, e, false);
        }
        if (damage == null)
            LOG.warn("The store in {} is damaged and is rebuilt from Kafka: {}", folder, cause.getMessage());
        StoreException found = new StoreException(folder, cause, true);
        damage = found;
        return found;
    }

    /** A rebuild would not help against a disk that is full, failing or closed to us. */
    private static boolean isDamage(RocksDBException e) {
        Status status = e.getStatus();
        return status == null
                || status.getCode() != Status.Code.IOError
                || String.valueOf(e.getMessage()).contains("No such file");
    }

    byte @Nullable [] get(String key) {
        try {
            return db.get(key.getBytes(UTF_8));
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** Null where a key is absent. Many are read on several threads, since each may have to wait for the disk. */
    List<byte @Nullable []> getAll(List<String> keys) {
        if (keys.size() <= KEYS_PER_READER) return getEach(keys);
        List<CompletableFuture<List<byte @Nullable []>>> shares = new ArrayList<>();
        for (int from = 0; from < keys.size(); from += KEYS_PER_READER) {
            List<String> share = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_READER));
            shares.add(CompletableFuture.supplyAsync(() -> getEach(share), readers));
        }
        try {
            // Waits for all even if one fails, or the database could be closed under the others.
            CompletableFuture.allOf(shares.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException cause ? cause : e;
        }
        return shares.stream().flatMap(share -> share.join().stream()).toList();
    }

    /** RocksDB's multiGetAsList would pass a damaged record off as an absent one. */
    private List<byte @Nullable []> getEach(List<String> keys) {
        return keys.stream().<byte @Nullable []>map(this::get).toList();
    }

    long getLong(String key, long otherwise) {
        byte[] value = get(key);
        return value == null ? otherwise : ByteBuffer.wrap(value).getLong();
    }

    /** Visits, in order, the keys with a prefix whose rest is at least {@code from}. */
    void scan(String prefix, String from, Visitor visitor) {
        byte[] end = prefix.getBytes(UTF_8);
        int skip = end.length;
        end[skip - 1]++; // No byte of UTF-8 is 0xFF.
        try (Slice bound = new Slice(end);
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(bound);
                RocksIterator rows = db.newIterator(bounded)) {
            Supplier<byte[]> value = rows::value;
            for (rows.seek((prefix + from).getBytes(UTF_8)); rows.isValid(); rows.next()) {
                byte[] key = rows.key();
                if (!visitor.visit(new String(key, skip, key.length - skip, UTF_8), value)) return;
            }
            rows.status();
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** The least key that is greater than this one. */
    static String after(String key) {
        return key + '\0';
    }

    /** Adds a put, or with null a delete, to the next {@link #write}. */
    void stage(String key, byte @Nullable [] value) {
        stage(key.getBytes(UTF_8), value);
    }

    void stage(byte[] key, byte @Nullable [] value) {
        if (batch == null) batch = new WriteBatch();
        try {
            if (value == null) {
                batch.delete(key);
            } else {
                batch.put(key, value);
            }
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    void stageLong(String key, long value) {
        stage(key, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    /** Applies what is staged, all or nothing. */
    void write() {
        if (batch == null) return;
        try (WriteBatch staged = batch) {
            batch = null;
            unflushedBytes += staged.getDataSize() + 32L * staged.count();
            db.write(unlogged, staged);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** Writes at once, past what is staged. Unlike the other writes, any thread may make it. */
    void put(byte[] key, byte[] value) {
        try {
            db.put(unlogged, key, value);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** The same for removing ranges of keys, all or none. */
    void delete(List<Range> ranges) {
        try (WriteBatch deletes = new WriteBatch()) {
            for (Range range : ranges) deletes.deleteRange(range.from(), range.until());
            db.write(unlogged, deletes);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    DiskSnapshot snapshot() {
        return new DiskSnapshot(db, this::failure);
    }

    long unflushedBytes() {
        return unflushedBytes;
    }

    void flush(boolean wait) {
        try (FlushOptions flush = new FlushOptions().setWaitForFlush(wait).setAllowWriteStall(true)) {
            db.flush(flush);
            unflushedBytes = 0;
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        if (batch != null) batch.close();
        db.close();
        unlogged.close();
        options.close();
    }
}
