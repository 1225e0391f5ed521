package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.FormerPlace;
import dev.meshkeep.checkpoint.service.StreamTransaction.State;
import dev.meshkeep.checkpoint.store.Changelog;
import dev.meshkeep.checkpoint.store.PartitionStore;
import dev.meshkeep.schemas.PoseRecords;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.BatchingStateRestoreCallback;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;

/** A partition's store as Kafka Streams sees it. Streams gives a store one changelog, so each partition has two. */
final class ChangelogStore implements StateStore, CachedStateStore<byte[], byte[]> {
    private final Changelog changelog;
    private final OpenStores stores;
    private final Position position = Position.emptyPosition();
    private @Nullable InternalProcessorContext<?, ?> context;
    private @Nullable PartitionStore store;
    private @Nullable StreamTransaction transaction;
    private Runnable beforeCommit = () -> {};
    private Runnable afterCommit = () -> {};

    ChangelogStore(Changelog changelog, OpenStores stores) {
        this.changelog = changelog;
        this.stores = stores;
    }

    /** Streams makes the topic's name of this. */
    static String nameOf(Changelog changelog) {
        return changelog == Changelog.ENTITIES ? "entities" : "control";
    }

    @Override
    public String name() {
        return nameOf(changelog);
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        store = stores.acquire(context.taskId().partition(), context.stateDir().toPath());
        // As Streams' own stores do. A sink would add a partition lookup and two metrics to every save.
        this.context = (InternalProcessorContext<?, ?>) context;
        context.register(root, (BatchingStateRestoreCallback) this::restore);
    }

    PartitionStore store() {
        return Objects.requireNonNull(store, "the store is closed");
    }

    /** The first may still write, and keeps the transaction from committing if it throws. */
    void aroundCommit(Runnable before, Runnable after) {
        beforeCommit = before;
        afterCommit = after;
    }

    /** The one call that Streams makes to a store before it commits. */
    @Override
    public void flushCache() {
        beforeCommit.run();
    }

    @Override
    public void clearCache() {}

    @Override
    public boolean setFlushListener(CacheFlushListener<byte[], byte[]> listener, boolean sendOldValues) {
        return false;
    }

    /** Call it before each request. The store then commits only if the thread's open transaction does. */
    void joinTransaction() {
        if (transaction == null || transaction.state() == State.COMMITTED) transaction = StreamTransaction.current();
        if (transaction.state() == State.FAILED)
            throw new IllegalStateException("the store holds a failed transaction");
    }

    void append(String key, byte @Nullable [] value, @Nullable FormerPlace was, long timestampMs) {
        RecordHeaders headers = new RecordHeaders();
        if (was != null) headers.add(was);
        Objects.requireNonNull(context)
                .logChange(name(), Bytes.wrap(key.getBytes(UTF_8)), value, timestampMs, headers, position);
    }

    private void restore(Collection<KeyValue<byte[], byte[]>> records) {
        PartitionStore restored = store();
        if (changelog == Changelog.ENTITIES) {
            // Whole records only: a batch has few large ones, but may move any number of large entities.
            restored.prefetch(
                    records.stream()
                            .filter(record -> !PoseRecords.isKey(record.key))
                            .map(record -> new String(record.key, UTF_8))
                            .toArray(String[]::new),
                    index -> null);
        }
        records.forEach(record -> restored.restore(changelog, new String(record.key, UTF_8), record.value));
        restored.commit(changelog, restored.offset(changelog));
        stores.restored().add(records.size());
    }

    @Override
    public void commit(Map<TopicPartition, Long> offsets) {
        // Streams also calls this after a commit that failed at shutdown, and with no offset when it gives a task up.
        if (transaction != null && transaction.state() != State.COMMITTED) return;
        for (long offset : offsets.values()) {
            store().commit(changelog, Math.max(offset, PartitionStore.NO_OFFSET));
            afterCommit.run();
        }
    }

    @Override
    public @Nullable Long committedOffset(TopicPartition partition) {
        long offset = store().offset(changelog);
        return offset == PartitionStore.NO_OFFSET ? null : offset;
    }

    @Override
    @SuppressWarnings("deprecation") // It will become the only way. Until then a store has to say so.
    public boolean managesOffsets() {
        return true;
    }

    @Override
    public long approximateNumUncommittedBytes() {
        return store == null || changelog == Changelog.CONTROL ? 0 : store.uncommittedBytes();
    }

    @Override
    public boolean persistent() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return store != null;
    }

    @Override
    public Position getPosition() {
        return position;
    }

    @Override
    public void close() {
        if (store == null) return;
        store = null;
        transaction = null;
        aroundCommit(() -> {}, () -> {});
        stores.release(Objects.requireNonNull(context).taskId().partition());
    }
}
