package dev.meshkeep.checkpoint.service;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a transaction commits. Every verdict waits for the commit, and every commit costs several round trips
 * and fsyncs. So a quiet mesh commits at once, a busy one every 15 ms, and a flooded one less often.
 */
final class CommitPacer {
    static final Duration TICK = Duration.ofMillis(2);
    static final long LONGEST_MS = 200;

    private static final long SHORTEST_MS = 15;
    /** For requests that someone is blocked on, such as a fence, a claim or a reader's barrier. */
    private static final long URGENT_MS = 4;
    /** A transaction may take a millisecond for each so many requests a second. */
    private static final long RATE_PER_MS = 750;

    private static final long BEHIND_MS = 60;

    /** A thread that has met no request for this long has none waiting. */
    private static final long CAUGHT_UP_NANOS = 500_000;

    /** A thread commits all its tasks together, so it is the thread that is behind or not. */
    private static final ThreadLocal<AtomicLong> LAST_REQUEST_NANOS = ThreadLocal.withInitial(AtomicLong::new);

    private final AtomicLong lastRequestNanos = LAST_REQUEST_NANOS.get();
    private final ProcessorContext<?, ?> context;
    private final int partitions;
    private @Nullable Cancellable ticking;
    private long lastCommitMs = nowMs() - LONGEST_MS;
    private long openedMs;
    private long intervalMs = SHORTEST_MS;
    private long requests;
    private boolean urgent;

    CommitPacer(ProcessorContext<?, ?> context, int partitions) {
        this.context = context;
        this.partitions = partitions;
    }

    void onRequest(boolean isUrgent) {
        requests++;
        urgent |= isUrgent;
        // A punctuation itself makes work to commit, so an idle task must have none.
        if (ticking != null) return;
        ticking = context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, wallMs -> tick(nowMs()));
        openedMs = nowMs();
    }

    /** A record from the log has been dealt with, which for a page of a claim takes milliseconds. */
    void afterRecord() {
        lastRequestNanos.setPlain(System.nanoTime());
    }

    private void tick(long nowMs) {
        long dueMs = urgent ? intervalMs * URGENT_MS / SHORTEST_MS : intervalMs;
        boolean isBehind = System.nanoTime() - lastRequestNanos.getPlain() < CAUGHT_UP_NANOS;
        if (isBehind ? hasWorkedEnough(nowMs) : nowMs - lastCommitMs >= dueMs) context.commit();
    }

    /**
     * Nothing is judged during a commit, and on a replicated cluster one can outlast any interval. So with a backlog,
     * only the time since judging began again counts, and it must match the time that was lost.
     */
    private boolean hasWorkedEnough(long nowMs) {
        long lostMs = Math.min(LONGEST_MS, openedMs - lastCommitMs);
        return nowMs - openedMs >= Math.max(Math.max(intervalMs, BEHIND_MS), lostMs);
    }

    private static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    void onCommit() {
        if (ticking == null) return;
        long nowMs = nowMs();
        long ratePerSecond = requests * partitions * 1_000 / Math.max(intervalMs, nowMs - lastCommitMs);
        intervalMs = Math.max(SHORTEST_MS, Math.min(LONGEST_MS, ratePerSecond / RATE_PER_MS));
        lastCommitMs = nowMs;
        requests = 0;
        urgent = false;
        ticking.cancel();
        ticking = null;
    }
}
