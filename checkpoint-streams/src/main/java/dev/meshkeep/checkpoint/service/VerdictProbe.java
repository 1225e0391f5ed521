package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.query.LocalPartitions;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.schemas.event.Barrier;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds out whether this instance's partitions give verdicts, by asking for one. Safe on any thread. */
final class VerdictProbe {
    static final Duration EVERY = Duration.ofSeconds(3);

    /** Longer than a lost instance's open transaction holds up a partition. */
    private static final Duration PATIENCE = Duration.ofSeconds(12);

    private final LocalPartitions local;
    private final Set<Integer> watched = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Long> unansweredSinceNanos = new ConcurrentHashMap<>();

    VerdictProbe(LocalPartitions local) {
        this.local = local;
    }

    /** A store that fails again and again has its partitions only for moments, so each is watched until it answers. */
    void watch(int partition) {
        watched.add(partition);
    }

    void ask(Requester requester) {
        for (int partition : watched) {
            unansweredSinceNanos.putIfAbsent(partition, System.nanoTime());
            var unused = requester.ask(partition, new Barrier(true)).thenRun(() -> answered(partition));
        }
    }

    private void answered(int partition) {
        unansweredSinceNanos.remove(partition);
        watched.remove(partition);
        if (local.partitions().contains(partition)) watched.add(partition);
    }

    boolean isAnswered() {
        return unansweredSinceNanos.values().stream().allMatch(since -> System.nanoTime() - since < PATIENCE.toNanos());
    }
}
