package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.event.Tick;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Appends a tick to each of this instance's partitions on which a timer is due. Its clock decides only when to ask: the rule
 * goes by the time that the broker gives the tick.
 */
final class Ticker {
    static final Duration EVERY = Duration.ofMillis(10);

    private final Map<Integer, AtomicLong> dueMs = new ConcurrentHashMap<>();
    private final Set<Integer> onTheWay = ConcurrentHashMap.newKeySet();

    /** Where a partition's thread keeps the time of its next timer. */
    AtomicLong watch(int partition, long nextDueMs) {
        AtomicLong next = new AtomicLong(nextDueMs);
        dueMs.put(partition, next);
        return next;
    }

    void forget(int partition, AtomicLong next) {
        dueMs.remove(partition, next);
    }

    void tickIfDue(Requester requester) {
        dueMs.forEach((partition, next) -> tickIfDue(requester, partition));
    }

    private void tickIfDue(Requester requester, int partition) {
        AtomicLong next = dueMs.get(partition);
        if (next == null || next.get() > System.currentTimeMillis() || !onTheWay.add(partition)) return;
        var unused = requester.ask(partition, new Tick()).whenComplete((ack, failure) -> onTheWay.remove(partition));
    }
}
