package dev.meshkeep.checkpoint.request;

import dev.meshkeep.schemas.ReplyOrder;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.wire.Framing;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** Reads one sender's replies on a thread of its own, and ends the waits that get none. */
final class ReplyReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Consumer<byte[], byte[]> consumer;
    private final Framing<Reply> framing;
    private final byte[] receiver;
    private final List<Outstanding> outstanding;
    private final Duration timeout;
    private final Thread thread = new Thread(this::run, "meshkeep-replies");
    private final ReplyOrder order = new ReplyOrder();
    private volatile boolean open = true;
    private volatile ReplyListener listener = ReplyListener.NONE;

    /** Returns once the consumer stands at the end of the partition, so that it misses no reply. */
    ReplyReader(
            Consumer<byte[], byte[]> consumer,
            TopicPartition partition,
            Framing<Reply> framing,
            byte[] receiver,
            List<Outstanding> outstanding,
            Duration timeout) {
        this.consumer = consumer;
        this.framing = framing;
        this.receiver = receiver;
        this.outstanding = outstanding;
        this.timeout = timeout;
        consumer.assign(List.of(partition));
        skipToEnd();
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        String late = "the store gave no verdict within %d ms".formatted(timeout.toMillis());
        boolean missedSome = false;
        while (open) {
            try {
                if (missedSome) {
                    // A later ack would pass off a missed refusal as accepted, so no earlier request may get one.
                    skipToEnd();
                    failSentBefore(System.nanoTime(), "some replies were missed");
                    missedSome = false;
                    listener.missed();
                }
                consumer.poll(POLL).forEach(this::deliver);
                if (isIdle()) LockSupport.parkNanos(POLL.toNanos());
            } catch (WakeupException e) {
                break;
            } catch (RuntimeException e) {
                missedSome = true;
                failSentBefore(System.nanoTime(), "the replies cannot be read: " + e.getMessage());
                LockSupport.parkNanos(POLL.toNanos());
            }
            failSentBefore(System.nanoTime() - timeout.toNanos(), late);
        }
        failSentBefore(System.nanoTime(), "the connection to the mesh was closed");
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    void listen(ReplyListener next) {
        listener = next;
    }

    /** A request has been sent. */
    void wake() {
        LockSupport.unpark(thread);
    }

    /** A fetch that waits at the broker is answered for each of the workers' replies, and takes time from them. */
    private boolean isIdle() {
        return !listener.isWaiting()
                && outstanding.stream().noneMatch(Outstanding::isAwaited)
                && consumer.assignment().stream()
                        .allMatch(partition -> consumer.currentLag(partition).orElse(1) == 0);
    }

    private void deliver(ConsumerRecord<byte[], byte[]> record) {
        if (Arrays.equals(record.key(), receiver)) {
            Reply reply = framing.decode(record.value());
            Outstanding waiting = outstanding.get(reply.getPartition());
            ReplyOrder.Turn turn = order.turnOf(reply);
            if (turn == ReplyOrder.Turn.AFTER_GAP) {
                waiting.failSentBefore(System.nanoTime(), "Kafka lost some replies");
                listener.missed();
            } else if (turn == ReplyOrder.Turn.NEXT) {
                waiting.accept(reply);
                listener.accept(reply);
            }
        }
    }

    private void skipToEnd() {
        consumer.seekToEnd(consumer.assignment());
        consumer.assignment().forEach(partition -> consumer.position(partition, timeout));
    }

    private void failSentBefore(long nanos, String why) {
        outstanding.forEach(partition -> partition.failSentBefore(nanos, why));
    }

    @Override
    public void close() {
        open = false;
        consumer.wakeup();
        wake();
        try {
            thread.join(timeout.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
