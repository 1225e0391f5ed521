package dev.meshkeep.worker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.schemas.Packer;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Link;
import dev.meshkeep.worker.link.SendOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes an incarnation's batches in order, through an idempotent producer that retries for ever. */
final class Sender {

    /** A frame with so many requests is part of a flood, which waits a little so that it costs the broker fewer fsyncs. */
    private static final int FLOOD_ITEMS = 512;

    private static final long LOOK_EVERY_MS = 10;
    private static final long FLOOD_WAIT_MS = 40;

    /** After an intent, the next waits this long for each of its requests. That adds up only above 25,000 of them a second. */
    private static final long GATHER_NANOS_PER_REQUEST = 40_000;

    private static final long MAX_GATHER_NANOS = 10_000_000;
    private static final int MIN_GATHERED = 48;
    private static final int MAX_BATCH_BYTES = 2 << 20;

    private final Session session;
    private final Receiver receiver;
    private final SendOrder order = new SendOrder(AtomicParts.PAGE_BYTES);
    private final Semaphore wakeUp = new Semaphore(0);
    private long intentSentNanos = System.nanoTime();
    private long gatherNanos;
    private boolean afterIntent;

    Sender(Session session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    void add(Batch batch) {
        order.add(batch);
        // A thread that the game wakes may take its core for milliseconds, so routine saves are left to be found.
        if (batch.awaited()) wakeUp.release();
    }

    long unsentBytes() {
        return order.unsentBytes();
    }

    private Producer<byte[], byte[]> openProducer() {
        // Every partition takes a whole batch from the producer's buffer, however little it is sent.
        int batchBytes = Math.min(MAX_BATCH_BYTES, SendOrder.BYTES_PER_SEND / receiver.partitions());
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
        Producer<byte[], byte[]> producer = openProducer();
        boolean routineIsDue = false;
        try {
            while (!session.isOver()) {
                if (clock.wentBack()) {
                    producer.flush();
                    producer.close(Duration.ZERO);
                    if (session.isOver()) return;
                    producer = openProducer();
                }
                if (routineIsDue || order.isAwaited()) waitOutFlood();
                SendOrder.Write write = order.take(routineIsDue);
                if (write != null) {
                    send(producer, write);
                } else {
                    routineIsDue = !wakeUp.tryAcquire(LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
                    wakeUp.drainPermits();
                }
            }
        } finally {
            Thread.interrupted();
            producer.close(Duration.ZERO);
        }
    }

    private void waitOutFlood() throws InterruptedException {
        Batch next = order.peek();
        if (next != null && next.atomic()) LockSupport.parkNanos(intentSentNanos + gatherNanos - System.nanoTime());
        boolean flood = next != null && !next.atomic() && next.items().size() >= FLOOD_ITEMS;
        if (next != null && flood && order.queuedBatches() <= SendOrder.BYTES_PER_SEND / next.bytes())
            Thread.sleep(FLOOD_WAIT_MS);
    }

    private void send(Producer<byte[], byte[]> producer, SendOrder.Write write) {
        int requests = write.items().size();
        if (write.isIntent()) intentSentNanos = System.nanoTime();
        if (afterIntent)
            gatherNanos = requests < MIN_GATHERED ? 0 : Math.min(MAX_GATHER_NANOS, requests * GATHER_NANOS_PER_REQUEST);
        afterIntent = write.isIntent();
        List<Batch.Item> packed = new ArrayList<>();
        Packer packer = new Packer((key, partition, request) -> packed.add(new Batch.Item(key, partition, request)));
        write.items().forEach(item -> packer.add(item.key(), item.partition(), item.request()));
        packer.flush();
        AtomicInteger left = new AtomicInteger(packed.size());
        Callback onLanded = (landed, failure) -> {
            if (failure != null) {
                session.fail("sender", failure);
            } else if (left.decrementAndGet() == 0) {
                order.landed(write);
                if (write.isIntent()) wakeUp.release();
            }
        };
        // Each is encoded when its turn comes, so that a large handover is not in memory a second time.
        for (Batch.Item item : packed) {
            if (session.isOver()) return;
            var unused = producer.send(record(item), onLanded);
        }
    }

    private ProducerRecord<byte[], byte[]> record(Batch.Item item) {
        return new ProducerRecord<>(
                session.topics.checkpoints(),
                item.partition(),
                item.key().getBytes(UTF_8),
                session.wire().checkpoints().encode(item.request()));
    }
}
