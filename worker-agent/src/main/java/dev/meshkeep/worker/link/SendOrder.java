package dev.meshkeep.worker.link;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a link writes next. The writes of an atomic batch first go to the home partition as an intent. Neither the batch
 * nor anything later leaves before the broker has that. Any thread may add and report; one takes.
 */
public final class SendOrder {
    public static final int BYTES_PER_SEND = 8 << 20;

    /** Requests that are written in one go. */
    public record Write(List<Batch.Item> items, boolean isIntent, long bytes) {}

    private final Queue<Batch> queue = new LinkedBlockingQueue<>();
    private final AtomicLong unsentBytes = new AtomicLong();
    private final AtomicInteger awaitedBatches = new AtomicInteger();
    private final int intentBytes;
    private volatile boolean intentOnItsWay;

    /** What follows the last intent that was taken. */
    private @Nullable Write announced;

    /** The last write ended where an atomic batch was already waiting. */
    private boolean cutShort;

    /** @param intentBytes the size above which an intent goes on in another record */
    public SendOrder(int intentBytes) {
        this.intentBytes = intentBytes;
    }

    public void add(Batch batch) {
        unsentBytes.addAndGet(batch.bytes());
        queue.add(batch);
        if (batch.awaited()) awaitedBatches.incrementAndGet();
    }

    /** The size of the batches that have not landed. */
    public long unsentBytes() {
        return unsentBytes.get();
    }

    /** Whether {@link #take} would begin a new write, and not just go on with what was waiting at the last one. */
    public boolean isDue(boolean all) {
        return !intentOnItsWay && announced == null && !cutShort && (all ? !queue.isEmpty() : isAwaited());
    }

    private boolean isAwaited() {
        return awaitedBatches.get() > 0;
    }

    /**
     * Null if nothing is due, or if an intent has to land first.
     *
     * @param all also what follows the last awaited batch, and would slow that down
     */
    public @Nullable Write take(boolean all) {

        if (intentOnItsWay) return null;
        Write due = announced;
        announced = null;
        if (due != null) return due;
        Batch first = queue.peek();
        if (first == null || (!all && !isAwaited())) return null;
        List<Batch.Item> items = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        long bytes = 0;
        // A burst of trades shares one intent.
        for (Batch next = first; next != null && bytes < BYTES_PER_SEND; next = queue.peek()) {
            cutShort = next.atomic() && !first.atomic();
            if (cutShort) break;
            queue.remove();
            if (next.awaited()) awaitedBatches.decrementAndGet();
            if (next.atomic()) addParts(next, parts);
            items.addAll(next.items());
            bytes += next.bytes();
            if (!all && !isAwaited()) break;
        }
        Write write = new Write(items, false, bytes);
        if (parts.isEmpty()) return write;
        announced = write;
        intentOnItsWay = true;
        return new Write(intents(first, parts), true, 0);
    }

    public void landed(Write write) {
        if (write.isIntent()) intentOnItsWay = false;

        unsentBytes.addAndGet(-write.bytes());
    }

    private static void addParts(Batch batch, List<Part> parts) {
        for (Batch.Item item : batch.earlier()) parts.add(partOf(item));
        for (Batch.Item item : batch.items()) {
            if (!AtomicParts.standsAlone(item.request().getBody())) continue;
            item.request().setTransactional(true);
            parts.add(partOf(item));
        }
    }

    private static Part partOf(Batch.Item item) {
        return new Part(item.key(), item.request().getSequence(), item.request().getBody());
    }

    private List<Batch.Item> intents(Batch first, List<Part> parts) {
        long sender = first.items().get(0).request().getSender();
        List<Batch.Item> intents = new ArrayList<>();
        for (int from = 0, to; from < parts.size(); from = to) {
            to = endOfPage(parts, from);
            Intent intent = new Intent(parts.subList(from, to), to < parts.size());
            Request request = new Request(sender, parts.get(to - 1).getSequence(), false, false, intent);
            intents.add(new Batch.Item(Topics.PARTITION_KEY, first.home(), request));
        }
        return intents;
    }

    private int endOfPage(List<Part> parts, int from) {
        long bytes = 0;
        for (int i = from; i < parts.size(); i++) {
            bytes += AtomicParts.bytesOf(parts.get(i).getKey(), parts.get(i).getBody());
            if (bytes > intentBytes && i > from) return i;
        }
        return parts.size();
    }
}
