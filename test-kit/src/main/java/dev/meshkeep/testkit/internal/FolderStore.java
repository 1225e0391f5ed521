package dev.meshkeep.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** Format 1 has no schemas, and is otherwise the same. */
    private static final byte FORMAT = 2;

    /** Before the key of an assignment that holds a schema. No entity's key has a control character. */
    private static final char SCHEMA_MARK = '\u0001';

    static {
        RocksDB.loadLibrary();
    }

    private final Path folder;
    private final Framing<EntityRecord> framing = Wire.singleObject().entities();
    private final Map<String, @Nullable EntityRecord> changed = new LinkedHashMap<>();
    private final Framing<Assignment> schemaFraming = Wire.singleObject().assignments();
    private final Set<String> typesWithoutBaseline = new HashSet<>();
    private @Nullable Broker broker;
    private final RocksDB database;

    public FolderStore(Path folder) {
        this.folder = folder;
        try (Options options = new Options().setCreateIfMissing(true).setKeepLogFileNum(2)) {
            database = RocksDB.open(options, Files.createDirectories(folder).toString());
            byte[] format = database.get(FORMAT_KEY);
            if (format != null && (format.length != 1 || format[0] > FORMAT)) {
                database.close();
                throw new IllegalStateException("the world in %s was written by a later Meshkeep".formatted(folder));
            }
            database.put(FORMAT_KEY, new byte[] {FORMAT});
        } catch (RocksDBException | IOException e) {
            throw new IllegalStateException(
                    "cannot open the world in %s; is it open elsewhere? %s".formatted(folder, e.getMessage()), e);
        }
    }

    /** Fills a mesh. The holders and leases of the last run are gone. */
    public void load(MemoryMesh mesh) {
        Ledger ledger = mesh.storeService().ledger(0);
        List<Order> schemas = new ArrayList<>();
        Map<String, Entity> messages = new LinkedHashMap<>();
        try (RocksIterator stored = database.newIterator()) {
            for (stored.seek(new byte[] {0}); stored.isValid(); stored.next()) {
                String key = new String(stored.key(), UTF_8);
                if (key.charAt(0) == SCHEMA_MARK) {
                    schemas.add(new Order(
                            key.substring(1),
                            schemaFraming.decode(stored.value()).getBody()));
                    continue;
                }
                EntityRecord record = framing.decode(stored.value());
                if (MessageRecords.isKey(key)) {
                    messages.put(key, record.getEntity());
                    continue;
                }
                if (Stamp.schemasOf(record.getEntity().getState()).isEmpty())
                    typesWithoutBaseline.add(record.getEntity().getTypeName());
                record.setHolder(0);
                record.setUnloadedUnder(0);
                ledger.put(key, record, Header.of(record));
            }
            stored.status();
        } catch (RocksDBException e) {
            throw new IllegalStateException("cannot read the world in %s: %s".formatted(folder, e.getMessage()), e);
        }
        messages.forEach(mesh.storeService()::restoreMessage);
        changed.clear();
        schemas.forEach(
                order -> typesWithoutBaseline.removeIf(type -> order.key().equals(Topics.TYPE_PREFIX + type)));
        schemas.forEach(mesh.broker()::order);
        broker = mesh.broker();
    }

    /** Records that point to no schema are taken to be those of the first build that opens them. */
    @Override
    public void onAssignment(String key, @Nullable Assignment value) {
        Broker topics = broker;
        if (topics == null || value == null || !SchemaCatalog.isKey(key)) return;
        try (WriteOptions synced = new WriteOptions().setSync(true)) {
            database.put(synced, (SCHEMA_MARK + key).getBytes(UTF_8), schemaFraming.encode(value));
        } catch (RocksDBException e) {
            throw new IllegalStateException("cannot write the world in %s: %s".formatted(folder, e.getMessage()), e);
        }
        if (value.getBody() instanceof PublishedSchema published) {
            TypeInfo type = published.getType();
            new StateSchema(type)
                    .typeNames().stream()
                            .filter(typesWithoutBaseline::remove)
                            .forEach(name -> topics.order(new Order(
                                    Topics.TYPE_PREFIX + name,
                                    TypeInfo.newBuilder(type).setName(name).build())));
        }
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
