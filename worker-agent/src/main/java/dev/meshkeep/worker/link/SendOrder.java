package dev.meshkeep.worker.link;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a link writes next. Plain batches may be on their way side by side. A transaction waits until they have all
 * landed, and whatever follows waits for it. Any thread may add and report; one takes.
 */
public final class SendOrder {
    /** What one transaction takes of a backlog, so that it commits well within its timeout. */
    private static final long BYTES_PER_TRANSACTION = 4 << 20;

    public static final int BYTES_PER_SEND = 8 << 20;

    /** Batches that are written in one go. */
    public record Write(List<Batch.Item> items, boolean transactional, long bytes) {}

    private final Queue<Batch> queue = new LinkedBlockingQueue<>();
    private final AtomicLong unsentBytes = new AtomicLong();
    private final AtomicInteger onTheWay = new AtomicInteger();
    private volatile boolean inTransaction;

    public void add(Batch batch) {
        unsentBytes.addAndGet(batch.bytes());
        queue.add(batch);
    }

    /** The size of the batches that have not landed. */
    public long unsentBytes() {
        return unsentBytes.get();
    }

    /** The first batch that has not been taken. */
    public @Nullable Batch peek() {
        return queue.peek();
    }

    public int queuedBatches() {
        return queue.size();
    }

    /** Null if nothing is queued, or if an earlier write has to land first. */
    public @Nullable Write take() {
        Batch first = queue.peek();
        if (first == null || inTransaction || (first.atomic() && onTheWay.get() > 0)) return null;
        boolean transactional = first.atomic();
        List<Batch.Item> items = new ArrayList<>();
        long bytes = 0;
        // Whatever else is queued joins a transaction, so a burst of trades costs one commit.
        for (Batch next = first;
                next != null && bytes < (transactional ? BYTES_PER_TRANSACTION : BYTES_PER_SEND);
                next = queue.peek()) {
            if (next.atomic() && !transactional) break;
            items.addAll(queue.remove().items());
            bytes += next.bytes();
        }
        if (transactional) items.forEach(item -> item.request().setTransactional(true));
        inTransaction = transactional;
        onTheWay.incrementAndGet();
        return new Write(items, transactional, bytes);
    }

    public void landed(Write write) {
        if (write.transactional()) inTransaction = false;
        onTheWay.decrementAndGet();
        unsentBytes.addAndGet(-write.bytes());
    }
}
