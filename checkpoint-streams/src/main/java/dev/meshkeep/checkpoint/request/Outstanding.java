package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Committed;
import dev.meshkeep.schemas.event.Reply;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The requests to one partition that have no verdict yet, oldest first. Safe on any thread. */
final class Outstanding {
    /** @param outlivesAck its answer may follow the ack */
    record Pending(
            long sequence,
            long sentNanos,
            boolean outlivesAck,
            boolean isBarrier,
            boolean isPatient,
            CompletableFuture<Object> verdict) {}

    private final Map<Long, Pending> bySequence = new LinkedHashMap<>();

    synchronized void add(Pending pending) {
        bySequence.put(pending.sequence(), pending);
    }

    /** Whether a caller may be waiting for an answer that is about to come. */
    synchronized boolean isAwaited() {
        return bySequence.values().stream().anyMatch(pending -> !pending.isPatient());
    }

    void accept(Reply reply) {
        long sequence = reply.getSequence();
        List<Pending> done = reply.getBody() instanceof Ack
                ? take(pending -> pending.sequence() <= sequence, pending -> !pending.outlivesAck())
                : reply.getBody() instanceof Committed
                        ? take(pending -> pending.sequence() <= sequence, Pending::isBarrier)
                        : take(sequence);
        done.forEach(pending -> pending.verdict().complete(reply.getBody()));
    }

    void fail(long sequence, Throwable why) {
        take(sequence).forEach(pending -> pending.verdict().completeExceptionally(why));
    }

    void failSentBefore(long nanos, String why) {
        take(pending -> pending.sentNanos() - nanos <= 0, pending -> true)
                .forEach(pending -> pending.verdict().completeExceptionally(new UnavailableException(why)));
    }

    private synchronized List<Pending> take(long sequence) {
        Pending pending = bySequence.remove(sequence);
        return pending == null ? List.of() : List.of(pending);
    }

    private synchronized List<Pending> take(Predicate<Pending> oldEnough, Predicate<Pending> wanted) {
        List<Pending> taken = new ArrayList<>();
        for (Iterator<Pending> all = bySequence.values().iterator(); all.hasNext(); ) {
            Pending pending = all.next();
            if (!oldEnough.test(pending)) break;
            if (wanted.test(pending)) {
                taken.add(pending);
                all.remove();
            }
        }
        return taken;
    }
}
