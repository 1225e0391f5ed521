package dev.meshkeep.checkpoint.store;

import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.Field;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.query.engine.TypeFields;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/**
 * Queries on a partition's committed state, and the upkeep of its indexes, for any thread. A query reads a snapshot of RocksDB,
 * which holds up no commit, and then the records of which the heap had a newer version.
 */
public final class Searches {
    /** So many records are copied from the heap at a time, while the next commit waits. */
    private static final int RECORDS_PER_LOCK = 128;

    private final CommittedView view;
    private final Disk disk;
    private final Records records;
    private final Framing<EntityRecord> framing;
    private final Lock commits;

    /** Held for reading by whoever uses RocksDB without the view's lock. */
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();

    /** @param commits the lock that keeps out commits and readers alike */
    Searches(CommittedView view, Disk disk, Records records, Framing<EntityRecord> framing, Lock commits) {
        this.view = view;
        this.disk = disk;
        this.records = records;
        this.framing = framing;
        this.commits = commits;
    }

    /** Every record counts in the version that it had when the call began, or in a later one. */
    public Matches find(CompiledQuery query, long maxBytes) {
        inUse.readLock().lock();
        try {
            Set<String> outdated = new HashSet<>();
            Map<String, Optional<String>> indexes = new HashMap<>();
            SearchLimits limits = new SearchLimits(maxBytes, view::checkOpen);
            Matches matches;
            // An index that is ready before the snapshot is taken, and under the same lock, is whole in it.
            try (DiskSnapshot snapshot = view.read(() -> {
                Stream.concat(query.fields().stream(), versionOf(query.type()))
                        .forEach(field ->
                                indexes.put(field.path(), records.indexes().ready(query.type(), field)));
                records.forEachUnwritten(query::concerns, outdated::add);
                return disk.snapshot();
            })) {
                matches = new Search(
                                query,
                                snapshot,
                                framing,
                                field -> indexes.getOrDefault(field.path(), Optional.empty()),
                                outdated,
                                limits,
                                view.count())
                        .run();
            }
            offerNewest(outdated.iterator(), matches);
            return matches;
        } catch (StoreException e) {
            throw CommittedView.forReaders(e);
        } finally {
            inUse.readLock().unlock();
        }
    }

    private void offerNewest(Iterator<String> keys, Matches matches) {
        while (keys.hasNext()) {
            view.read(() -> {
                for (int left = RECORDS_PER_LOCK; left > 0 && keys.hasNext(); left--) {
                    String key = keys.next();
                    EntityRecord record = records.unwritten(key);
                    byte[] written = record == null ? view.get(key) : null;
                    if (written != null) record = framing.decode(written);
                    if (record != null) matches.offer(key, record);
                }
                return true;
            });
        }
    }

    /** Makes the indexes those that the types declare. New ones have yet to be {@linkplain #buildIndexes built}. */
    public void keepIndexes(FieldCatalog catalog) {
        List<FieldIndex> wanted = catalog.types().stream()
                .filter(type -> !type.indexed().isEmpty())
                .flatMap(type -> Stream.concat(type.indexed().stream(), versionOf(type))
                        .distinct()
                        .map(field -> new FieldIndex(type, field)))
                .toList();
        if (records.indexes().has(wanted)) return;
        commits.lock();
        try {
            view.checkOpen();
            records.indexes().keep(wanted);
        } finally {
            commits.unlock();
        }
    }

    /** An index passes over records unread, so those that have yet to be upgraded are counted in one of their own. */
    private static Stream<Field> versionOf(TypeFields type) {
        return type.version() > 1 ? Stream.of(type.field(Field.TYPE_VERSION)) : Stream.empty();
    }

    /** Does a short step, and says whether more are needed. For one thread at a time. */
    public boolean buildIndexes() {
        return view.read(records.indexes()::build);
    }

    /** Returns once no search uses the disk. The view is closed, so they end soon. */
    @SuppressWarnings("LockNotBeforeTry") // Getting the lock is all that it is for.
    void awaitEnd() {
        inUse.writeLock().lock();
        inUse.writeLock().unlock();
    }
}
