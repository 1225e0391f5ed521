package dev.meshkeep.worker.internal.log;

import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.Link;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Hands batches to the link so that no crash doubles or reorders a message. Both guards go by acks: a request that has merely
 * landed may be behind its sender's freeze.
 */
final class MessageGuards {
    private record Held(Batch batch, long afterSequence) {}

    private final Link link;
    private final Predicate<Batch.Item> isAcknowledged;

    /** The plain requests that consume messages, and are in no intent yet. */
    private final Deque<Batch.Item> receipts = new ArrayDeque<>();

    /** What entities have sent, from the first that is not acknowledged, and the last request of each sender among them. */
    private final Deque<Batch.Item> sends = new ArrayDeque<>();

    private final Map<String, Long> lastSendBy = new HashMap<>();
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldBytes;
    private long afterSequence;

    MessageGuards(Link link, Predicate<Batch.Item> isAcknowledged) {
        this.link = link;
        this.isAcknowledged = isAcknowledged;
    }

    /** The next batch lets go of an entity. It waits for what that has sent, which the next holder's could otherwise overtake. */
    void leaves(String key) {
        afterSequence = Math.max(afterSequence, lastSendBy.getOrDefault(key, 0L));
    }

    /** An atomic batch takes these along. It could otherwise survive them, with the effect of a message that then comes again. */
    List<Batch.Item> takeReceipts() {
        if (receipts.isEmpty()) return List.of();
        List<Batch.Item> open =
                receipts.stream().filter(isAcknowledged.negate()).toList();
        receipts.clear();
        return open;
    }

    void send(Batch batch) {
        for (Batch.Item item : batch.items()) {
            Request request = item.request();
            if (request.getBody() instanceof Handled && !batch.atomic()) {
                request.setTransactional(true);
                receipts.add(item);
            } else if (request.getBody() instanceof Send send
                    && !send.getMessage().getFrom().isEmpty()) {
                sends.add(item);
                lastSendBy.put(send.getMessage().getFrom(), request.getSequence());
            }
        }
        held.add(new Held(batch, afterSequence));
        heldBytes += batch.bytes();
        afterSequence = 0;
        release();
    }

    void acknowledged() {
        while (!receipts.isEmpty() && isAcknowledged.test(receipts.getFirst())) receipts.removeFirst();
        while (!sends.isEmpty() && isAcknowledged.test(sends.getFirst())) {
            Request request = sends.removeFirst().request();
            lastSendBy.remove(((Send) request.getBody()).getMessage().getFrom(), request.getSequence());
        }
        release();
    }

    long heldBytes() {
        return heldBytes;
    }

    private void release() {
        long firstOpen =
                sends.isEmpty() ? Long.MAX_VALUE : sends.getFirst().request().getSequence();
        while (!held.isEmpty() && held.getFirst().afterSequence() < firstOpen) {
            Batch batch = held.removeFirst().batch();
            heldBytes -= batch.bytes();
            link.send(batch);
        }
    }
}
