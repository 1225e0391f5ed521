package dev.meshkeep.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Keeps the records of a one-partition mesh in a folder. Each commit is one synced RocksDB batch, so an atomic save is
 * whole on disk before any reply to it leaves.
 */
public final class FolderStore implements Observer, AutoCloseable {
    /** No entity has the empty key. */
    private static final byte[] FORMAT_KEY = {};

    private static final byte[] FORMAT = {1};

    static {
        RocksDB.loadLibrary();
    }

    private final Path folder;
    private final Framing<EntityRecord> framing = Wire.singleObject().entities();
    private final Map<String, @Nullable EntityRecord> changed = new LinkedHashMap<>();
    private final RocksDB database;

    public FolderStore(Path folder) {
        this.folder = folder;
        try (Options options = new Options().setCreateIfMissing(true).setKeepLogFileNum(2)) {
            database = RocksDB.open(options, Files.createDirectories(folder).toString());
            byte[] format = database.get(FORMAT_KEY);
            if (format != null && !Arrays.equals(format, FORMAT)) {
                database.close();
                throw new IllegalStateException("the world in %s was written by a later Meshkeep".formatted(folder));
            }
            database.put(FORMAT_KEY, FORMAT);
        } catch (RocksDBException | IOException e) {
            throw new IllegalStateException(
                    "cannot open the world in %s; is it open elsewhere? %s".formatted(folder, e.getMessage()), e);
        }
    }

    /** Fills a ledger. The holders and leases of the last run are gone. */
    public void load(Ledger ledger) {
        try (RocksIterator stored = database.newIterator()) {
            for (stored.seek(new byte[] {0}); stored.isValid(); stored.next()) {
                EntityRecord record = framing.decode(stored.value());
                record.setHolder(0);
                record.setUnloadedUnder(0);
                ledger.put(new String(stored.key(), UTF_8), record, Header.of(record));
            }
            stored.status();
        } catch (RocksDBException e) {
            throw new IllegalStateException("cannot read the world in %s: %s".formatted(folder, e.getMessage()), e);
        }
        changed.clear();
    }

    @Override
    public void onVersion(int partition, String key, @Nullable EntityRecord record) {
        changed.put(key, record);
    }

    @Override
    public void onCommit(int partition) {
        if (changed.isEmpty()) return;
        try (WriteBatch batch = new WriteBatch();
                WriteOptions synced = new WriteOptions().setSync(true)) {
            for (Map.Entry<String, @Nullable EntityRecord> entry : changed.entrySet()) {
                byte[] key = entry.getKey().getBytes(UTF_8);
                if (entry.getValue() == null) {
                    batch.delete(key);
                } else {
                    batch.put(key, framing.encode(entry.getValue()));
                }
            }
            database.write(synced, batch);
        } catch (RocksDBException e) {
            throw new IllegalStateException("cannot write the world in %s: %s".formatted(folder, e.getMessage()), e);
        }
        changed.clear();
    }

    @Override
    public void close() {
        database.close();
    }
}
