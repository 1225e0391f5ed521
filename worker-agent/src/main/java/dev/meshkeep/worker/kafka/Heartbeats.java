package dev.meshkeep.worker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.ClockSteps;
import dev.meshkeep.schemas.Farewells;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.transport.Retry;
import dev.meshkeep.worker.link.Link;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Repeats the latest heartbeat, on a producer of its own so that no backlog of saves can delay it. */
final class Heartbeats {
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private final Session session;
    private final Receiver receiver;
    private final long stallNanos;
    private final BlockingQueue<Boolean> wakeUp = new LinkedBlockingQueue<>(1);
    private final AtomicReference<@Nullable Heartbeat> fresh = new AtomicReference<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile @Nullable Heartbeat last;
    private volatile boolean replacing;
    private final CountDownLatch lastSent = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private final BlockingQueue<Heartbeat> postscript = new LinkedBlockingQueue<>(1);
    private volatile long polledNanos = System.nanoTime();
    private volatile long contactNanos = System.nanoTime();

    Heartbeats(Session session, Receiver receiver, Duration stallTimeout) {
        this.session = session;
        this.receiver = receiver;
        this.stallNanos = stallTimeout.toNanos();
    }

    void set(Heartbeat heartbeat) {
        fresh.set(heartbeat);
        wakeUp.offer(true);
    }

    /** Closes the session, with this as the last heartbeat. */
    void setLast(Heartbeat heartbeat) {
        last = heartbeat;
        session.close();
        wakeUp.offer(true);
    }

    boolean awaitLastSent(Duration patience) throws InterruptedException {
        return lastSent.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Adds the cause to a last heartbeat that left it open. Returns once that is sent, or it is too late. */
    void failedWith(Throwable thrown) throws InterruptedException {
        Heartbeat amended = Link.withoutReport(requireNonNull(last));
        amended.setFailure(Farewells.describe(thrown));
        if (postscript.offer(amended)) {
            boolean unused = ended.await(LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    void polled() {
        polledNanos = System.nanoTime();
    }

    long lastContactNanos() {
        return contactNanos;
    }

    private Producer<byte[], byte[]> openProducer() {
        // It must find a broker that replaces a lost one no later than the orchestrator does.
        return session.config.producer(Map.of(
                "client.id", session.clientId("heartbeats"),
                "max.block.ms", 1_000,
                "request.timeout.ms", 2_000,
                "metadata.recovery.rebootstrap.trigger.ms", 2_500));
    }

    void run() throws InterruptedException {
        ClockSteps clock = new ClockSteps();
        Producer<byte[], byte[]> producer = openProducer();
        try {
            while (!receiver.awaitPositioned(Link.HEARTBEAT_EVERY)) {
                if (session.isOver()) return;
            }
            Heartbeat repeated = null;
            while (!session.isClosed()) {
                if (clock.wentBack()) {
                    receiver.reconnect();
                    producer = replace(producer);
                }
                // During an outage a few wait in the producer, and the newest report waits here.
                Heartbeat next = inFlight.get() < 4 && !session.isOver() ? fresh.getAndSet(null) : null;
                if (next != null) {
                    repeated = Link.withoutReport(next);
                } else if (inFlight.get() == 0 && !session.isOver() && System.nanoTime() - polledNanos < stallNanos) {
                    next = repeated;
                }
                if (next != null) send(producer, next);
                wakeUp.poll(Link.HEARTBEAT_EVERY.toMillis(), TimeUnit.MILLISECONDS);
            }
            if (last != null) sayFarewell(producer, last);
        } finally {
            producer.close(LAST_WORDS);
            lastSent.countDown();
            ended.countDown();
        }
    }

    private void sayFarewell(Producer<byte[], byte[]> producer, Heartbeat farewell) throws InterruptedException {
        send(producer, farewell);
        if (!Farewells.isDoubtful(farewell)) return;
        Retry.every(Duration.ofMillis(1)).within(LAST_WORDS).await(() -> inFlight.get() <= 0);
        lastSent.countDown();
        Heartbeat amended = postscript.poll(Farewells.DOUBT.toMillis(), TimeUnit.MILLISECONDS);
        if (amended != null) send(producer, amended);
    }

    /** The heartbeats that fail with the old producer say nothing about the link. */
    private Producer<byte[], byte[]> replace(Producer<byte[], byte[]> old) {
        replacing = true;
        old.close(Duration.ofMillis(1));
        replacing = false;
        return openProducer();
    }

    private void send(Producer<byte[], byte[]> producer, Heartbeat heartbeat) {
        long sentNanos = System.nanoTime();
        byte[] value = session.wire().telemetry().encode(heartbeat);
        inFlight.incrementAndGet();
        var unused = producer.send(
                new ProducerRecord<>(
                        session.topics.telemetry(), heartbeat.getWorker().getBytes(UTF_8), value),
                (landed, failure) -> {
                    inFlight.decrementAndGet();
                    if (failure == null) {
                        contactNanos = sentNanos;
                    } else if (!(failure instanceof RetriableException) && !replacing) {
                        session.fail("heartbeats", failure);
                    }
                });
    }
}
