package dev.meshkeep.worker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.wire.RegistryUnavailableException;
import dev.meshkeep.transport.Retry;
import dev.meshkeep.worker.link.Incoming;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the assignments from their start, and this incarnation's replies from before its first write. */
final class Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(Session.LOGGER);
    private static final Retry REGISTRY_RETRY = Retry.every(Duration.ofMillis(250));
    private static final int MAX_QUEUED = 16_384;
    private static final Duration POLL = Duration.ofMillis(100);

    private final Session session;
    private final byte[] replyKey;

    private final TopicPartition assignments;
    private final BlockingQueue<Incoming> queue = new LinkedBlockingQueue<>(MAX_QUEUED);
    private final CountDownLatch positioned = new CountDownLatch(1);
    private volatile @Nullable Consumer<byte[], byte[]> reading;
    private volatile boolean catchUpWanted;
    private volatile Runnable onQueued = () -> {};

    /** The offset of the assignments that a {@link #catchUp} waits for, or -1. */
    private long catchUpOffset = -1;

    private volatile int partitionCount;

    private volatile boolean brokerAnswered;
    private volatile @Nullable String registryTrouble;

    Receiver(Session session) {
        this.session = session;
        this.replyKey = Topics.hex(session.incarnation).getBytes(UTF_8);

        this.assignments = new TopicPartition(session.topics.assignments(), 0);
    }

    /** A gap in either topic makes the consumer throw, which ends the incarnation. */
    void run() throws InterruptedException {
        Map<TopicPartition, Long> next = new HashMap<>();
        while (!session.isOver()) {
            Consumer<byte[], byte[]> consumer = session.config.consumer(Map.of(
                    "client.id",
                    session.clientId("receiver"),
                    "fetch.max.wait.ms",
                    POLL.toMillis() + "",
                    "max.partition.fetch.bytes",
                    4 << 20,
                    "receive.buffer.bytes",
                    -1));
            try {
                if (isPositioned()) {
                    consumer.assign(next.keySet());
                    next.forEach(consumer::seek);
                } else {
                    Retry.every(POLL).await(() -> session.isOver() || position(consumer, next));
                }
                reading = consumer;
                read(consumer, next);
            } catch (WakeupException reconnecting) {
                // The next consumer goes on from the same offsets.
            } finally {
                reading = null;
                Thread.interrupted();
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        }
    }

    /** Has the consumer replaced. Any thread may call. */
    void reconnect() {
        Consumer<byte[], byte[]> consumer = reading;
        if (consumer != null) consumer.wakeup();
    }

    private void read(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Long> next) throws InterruptedException {
        while (!session.isOver()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            records.nextOffsets().forEach((partition, at) -> next.put(partition, at.offset()));
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (record.topic().equals(assignments.topic())) {
                    if (record.key() != null) queue.put(assigned(record));
                } else if (Arrays.equals(record.key(), replyKey)) {
                    queue.put(new Incoming.Replied(
                            withRegistry(() -> session.wire().replies().decode(record.value()))));
                }
            }

            if (catchUpWanted) answerCatchUp(consumer);
            if (!queue.isEmpty()) onQueued.run();
        }
    }

    void whenQueued(Runnable action) {
        onQueued = action;
    }

    void catchUp() {
        catchUpWanted = true;
    }

    private void answerCatchUp(Consumer<byte[], byte[]> consumer) throws InterruptedException {
        try {
            if (catchUpOffset < 0)
                catchUpOffset = consumer.endOffsets(List.of(assignments)).getOrDefault(assignments, -1L);
        } catch (TimeoutException brokerAway) {
            return;
        }
        if (catchUpOffset < 0 || consumer.position(assignments) < catchUpOffset) return;
        catchUpOffset = -1;
        catchUpWanted = false;
        queue.put(new Incoming.CaughtUp());
    }

    @Nullable
    Incoming take() {
        return queue.poll();
    }

    /** The first thing that stands between this incarnation and its admission. */
    String obstacle() {
        String registry = registryTrouble;
        if (registry != null) return registry;
        if (!brokerAnswered) {
            return "no Kafka broker of the %s answered in time; is it running, and is security.protocol right?"
                    .formatted(session.config);
        }
        if (!isPositioned()) {
            return "there is no %s, as Kafka has no topic %s; check meshkeep.name, or start its service once"
                    .formatted(session.config, session.topics.replies());
        }
        return "Kafka answers, but no orchestrator of the %s admitted it in time; is the service running?"
                .formatted(session.config);
    }

    private boolean isPositioned() {
        return positioned.getCount() == 0;
    }

    boolean awaitPositioned(Duration limit) throws InterruptedException {
        return positioned.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** How many the mesh has, once this is positioned. */
    int partitions() {
        return partitionCount;
    }

    /** Says whether it could. */
    private boolean position(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Long> next)
            throws InterruptedException {
        try {
            List<PartitionInfo> partitions = consumer.partitionsFor(session.topics.replies());
            brokerAnswered = true;
            if (partitions.isEmpty()) return false;
            withRegistry(session::wire);
            TopicPartition replies =
                    new TopicPartition(session.topics.replies(), Topics.partitionOf(replyKey, partitions.size()));
            consumer.assign(List.of(assignments, replies));
            consumer.seekToBeginning(List.of(assignments));
            consumer.seekToEnd(List.of(replies));
            next.put(replies, consumer.position(replies));
            next.put(assignments, consumer.position(assignments));
            partitionCount = partitions.size();
            positioned.countDown();
            return true;
        } catch (TimeoutException brokerAway) {
            // The join has its own limit, and a worker that joins again waits for as long as it takes.
            return false;
        }
    }

    /** A registry that is away says nothing about a record, and passing one over would be a gap. */
    private <T> T withRegistry(Supplier<T> call) throws InterruptedException {
        try {
            return REGISTRY_RETRY.despite(RegistryUnavailableException.class, () -> notingTrouble(call));
        } catch (RegistryUnavailableException e) {
            // These retries have no limit, so an interrupt has ended them.
            Thread.interrupted();
            throw new InterruptedException(e.getMessage());
        }
    }

    private <T> T notingTrouble(Supplier<T> call) {
        try {
            T result = call.get();
            registryTrouble = null;
            return result;
        } catch (RegistryUnavailableException e) {
            if (registryTrouble == null) LOG.warn("Waiting for a schema: {}", e.getMessage());
            registryTrouble = e.getMessage();
            throw e;
        }
    }

    private Incoming assigned(ConsumerRecord<byte[], byte[]> record) throws InterruptedException {
        String key = new String(record.key(), UTF_8);
        Assignment assignment = record.value() == null
                ? null
                : withRegistry(() -> session.wire().assignments().decode(record.value()));
        return new Incoming.Assigned(key, assignment);
    }
}
