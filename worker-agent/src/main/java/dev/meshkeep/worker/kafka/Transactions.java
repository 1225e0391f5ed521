package dev.meshkeep.worker.kafka;

import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.transport.Retry;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits an incarnation's transactions, each until it lands or the incarnation ends.
 *
 * <p>A failed transaction, such as one that timed out while the broker was away, needs a new producer. But opening one
 * undoes the orchestrator's {@code fenceProducers}, after which a transaction could land on both sides of the fence. The
 * orchestrator commits "dying" before it fences. So a producer is used only if, after opening it, the assignments hold
 * no such record: any fence then comes later, and takes effect.
 */
final class Transactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.LOGGER);
    private static final int TIMEOUT_MS = 10_000;
    /** A large handover gets a millisecond more for each so many bytes, or a slow link would repeat it for ever. */
    private static final int BYTES_PER_MS = 1_000;

    private static final long LARGE_BYTES = 16 << 20;
    private static final Retry RETRY = Retry.every(Duration.ofMillis(100));

    private final Session session;
    private final Receiver receiver;
    private final ClockSteps clock = new ClockSteps();
    private @Nullable Producer<byte[], byte[]> producer;
    private int timeoutMs = TIMEOUT_MS;

    Transactions(Session session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    /** The store passes over what a repeat has already brought, so an unknown outcome is simply tried again. */
    void commit(Supplier<Stream<ProducerRecord<byte[], byte[]>>> records, long bytes) throws InterruptedException {
        int neededMs = bytes < LARGE_BYTES ? TIMEOUT_MS : TIMEOUT_MS + (int) (bytes / BYTES_PER_MS);
        if (neededMs != timeoutMs) close();
        timeoutMs = neededMs;
        RETRY.await(() -> {
            Producer<byte[], byte[]> current = open();
            try {
                current.beginTransaction();
                records.get().forEach(record -> {
                    var unused = current.send(record);
                });
                current.commitTransaction();
                return true;
            } catch (KafkaException | IllegalStateException e) {
                discard(e);
                return false;
            }
        });
    }

    Producer<byte[], byte[]> open() throws InterruptedException {
        RETRY.await(() -> isOpen() || tryToOpen());
        return Objects.requireNonNull(producer);
    }

    private boolean isOpen() {
        if (clock.wentBack()) close();
        return producer != null;
    }

    private boolean tryToOpen() throws InterruptedException {
        if (session.isOver()) throw new InterruptedException();
        try {
            producer = session.config.producer(Map.of(
                    "client.id",
                    session.clientId("transactions"),
                    "transactional.id",
                    session.topics.transactionalId(session.incarnation),
                    "transaction.timeout.ms",
                    timeoutMs,
                    "max.block.ms",
                    timeoutMs,
                    "retry.backoff.ms",
                    5,
                    "batch.size",
                    64 << 10));
            producer.initTransactions();
            producer.partitionsFor(session.topics.checkpoints());
            if (receiver.isDeclaredDeadBefore(endOfAssignments())) {
                // The receiver has the record, from which the agent learns whether to join again.
                new CountDownLatch(1).await();
            }
        } catch (KafkaException | ExecutionException e) {
            discard(e);
        }
        return isOpen();
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        if (producer != null) producer.close(Duration.ZERO);
        producer = null;
        if (interrupted) Thread.currentThread().interrupt();
    }

    /** The high watermark, and not the last stable offset, which a committed record can be ahead of for a moment. */
    private long endOfAssignments() throws InterruptedException, ExecutionException {
        TopicPartition partition = receiver.assignments();
        Admin admin = session.config.admin();
        try {
            return admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                    .partitionResult(partition)
                    .get()
                    .offset();
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private void discard(Exception failure) {
        close();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InterruptException
                    || cause instanceof AuthenticationException
                    || cause instanceof AuthorizationException
                    || cause instanceof RecordTooLargeException) {
                throw new KafkaException(cause);
            }
        }
        LOG.info("a transaction has to be tried again: {}", failure.toString());
    }
}
