package dev.meshkeep.worker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.schemas.Packer;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Link;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes an incarnation's batches in order. Plain ones go through an idempotent producer that retries for ever, because
 * an open transaction stalls every reader when its worker crashes.
 */
final class Sender {
    /** What one transaction takes of a backlog, so that it commits well within its timeout. */
    private static final long BYTES_PER_TRANSACTION = 4 << 20;

    /** A frame with so many requests is part of a flood, which waits a little so that it costs the broker fewer fsyncs. */
    private static final int FLOOD_ITEMS = 512;

    private static final long LOOK_EVERY_MS = 10;
    private static final long FLOOD_WAIT_MS = 40;
    private static final int BYTES_PER_SEND = 8 << 20;
    private static final int MAX_BATCH_BYTES = 2 << 20;

    private final Session session;
    private final Receiver receiver;
    private final Queue<Batch> queue = new LinkedBlockingQueue<>();
    private final Semaphore wakeUp = new Semaphore(0);
    private final AtomicLong unsentBytes = new AtomicLong();

    Sender(Session session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    void add(Batch batch) {
        unsentBytes.addAndGet(batch.bytes());
        queue.add(batch);
        // A thread that the game wakes may take its core for milliseconds, so routine saves are left to be found.
        if (batch.awaited()) wakeUp.release();
    }

    long unsentBytes() {
        return unsentBytes.get();
    }

    private Producer<byte[], byte[]> openPlain() {
        // Every partition takes a whole batch from the producer's buffer, however little it is sent.
        int batchBytes = Math.min(MAX_BATCH_BYTES, BYTES_PER_SEND / receiver.partitions());
        return session.config.producer(Map.of(
                "client.id",
                session.clientId("saves"),
                "batch.size",
                batchBytes,
                "delivery.timeout.ms",
                Integer.MAX_VALUE,
                "max.block.ms",
                Long.MAX_VALUE));
    }

    void run() throws InterruptedException {
        while (!receiver.awaitPositioned(Link.HEARTBEAT_EVERY)) {
            if (session.isOver()) return;
        }
        ClockSteps clock = new ClockSteps();
        Producer<byte[], byte[]> plain = openPlain();
        try (Transactions transactions = new Transactions(session, receiver)) {
            transactions.open();
            while (!session.isOver()) {
                if (clock.wentBack()) {
                    plain.flush();
                    plain.close(Duration.ZERO);
                    if (session.isOver()) return;
                    plain = openPlain();
                }
                Batch batch = queue.poll();
                if (batch == null) {
                    if (wakeUp.tryAcquire(LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) wakeUp.drainPermits();
                } else if (batch.atomic()) {
                    plain.flush();
                    if (!session.isOver()) commit(transactions, batch);
                } else {
                    sendPlain(plain, gather(batch));
                }
            }
        } finally {
            Thread.interrupted();
            plain.close(Duration.ZERO);
        }
    }

    private List<Batch> gather(Batch first) throws InterruptedException {
        if (first.items().size() >= FLOOD_ITEMS && queue.size() < BYTES_PER_SEND / first.bytes())
            Thread.sleep(FLOOD_WAIT_MS);
        List<Batch> batches = new ArrayList<>(List.of(first));
        long bytes = first.bytes();
        for (Batch next; bytes < BYTES_PER_SEND && (next = queue.peek()) != null && !next.atomic(); ) {
            batches.add(queue.remove());
            bytes += next.bytes();
        }
        return batches;
    }

    private void sendPlain(Producer<byte[], byte[]> plain, List<Batch> batches) {
        List<ProducerRecord<byte[], byte[]>> packed = new ArrayList<>();
        Packer packer =
                new Packer((key, partition, request) -> packed.add(record(new Batch.Item(key, partition, request))));
        for (Batch batch : batches)
            batch.items().forEach(item -> packer.add(item.key(), item.partition(), item.request()));
        packer.flush();
        AtomicInteger left = new AtomicInteger(packed.size());
        long bytes = batches.stream().mapToLong(Batch::bytes).sum();
        Callback onLanded = (landed, failure) -> {
            if (failure != null) {
                session.fail("sender", failure);
            } else if (left.decrementAndGet() == 0) {
                unsentBytes.addAndGet(-bytes);
            }
        };
        for (ProducerRecord<byte[], byte[]> record : packed) {
            if (session.isOver()) return;
            var unused = plain.send(record, onLanded);
        }
    }

    /** Whatever else is queued joins the transaction, so a burst of trades costs one commit. */
    private void commit(Transactions transactions, Batch first) throws InterruptedException {
        List<Batch.Item> items = new ArrayList<>();
        long bytes = 0;
        for (Batch batch = first; batch != null; batch = bytes < BYTES_PER_TRANSACTION ? queue.poll() : null) {
            bytes += batch.bytes();
            items.addAll(batch.items());
        }
        items.forEach(item -> item.request().setTransactional(true));
        // Each is encoded when its turn comes, so that a large handover is not in memory a second time.
        transactions.commit(new AbstractList<>() {
            @Override
            public ProducerRecord<byte[], byte[]> get(int index) {
                return record(items.get(index));
            }

            @Override
            public int size() {
                return items.size();
            }
        });
        unsentBytes.addAndGet(-bytes);
    }

    private ProducerRecord<byte[], byte[]> record(Batch.Item item) {
        return new ProducerRecord<>(
                session.topics.checkpoints(),
                item.partition(),
                item.key().getBytes(UTF_8),
                session.wire().checkpoints().encode(item.request()));
    }
}
