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

    private static final int MAX_BATCH_BYTES = 2 << 20;

    private final Session session;
    private final Receiver receiver;
    private final SendOrder order = new SendOrder(AtomicParts.PAGE_BYTES);
    private final Semaphore wakeUp = new Semaphore(0);
    private final WritePacer pacer = new WritePacer(System.nanoTime());

    Sender(Session session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    void add(Batch batch) {
        order.add(batch);
        // A thread that the game wakes may take its core for milliseconds, so routine saves are left to be found.
        if (batch.awaited() && wakeUp.availablePermits() == 0) wakeUp.release();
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
                if (order.isDue(routineIsDue)) LockSupport.parkNanos(pacer.takeTurn(System.nanoTime()));
                SendOrder.Write write = order.take(routineIsDue);
                if (write != null) {
                    send(producer, write);
                } else {
                    routineIsDue = !wakeUp.tryAcquire(pacer.sleepNanos(System.nanoTime()), TimeUnit.NANOSECONDS);
                    wakeUp.drainPermits();
                }
            }
        } finally {
            Thread.interrupted();
            producer.close(Duration.ZERO);
        }
    }

    private void send(Producer<byte[], byte[]> producer, SendOrder.Write write) {
        if (!write.isIntent()) pacer.wrote(write.items().size(), System.nanoTime());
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
