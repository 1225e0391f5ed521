package dev.meshkeep.checkpoint.service;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * Brings a commit forward for a reader's barrier. No verdict waits for a commit, but nothing is judged during one, so otherwise
 * they are rare.
 */
final class CommitPacer {
    static final Duration TICK = Duration.ofMillis(2);
    static final long INTERVAL_MS = 1_000;
    /** A commit takes time in proportion, so a flood gets several short ones a second in place of one long one. */
    private static final int MAX_UNCOMMITTED_REQUESTS = 25_000;

    private static final long SHORTEST_MS = 4;
    private static final long BEHIND_MS = 60;

    /** A thread that has met no request for this long has none waiting. */
    private static final long CAUGHT_UP_NANOS = 500_000;

    /** A thread commits all its tasks together, so it is the thread that is behind or not. */
    private static final ThreadLocal<AtomicLong> LAST_REQUEST_NANOS = ThreadLocal.withInitial(AtomicLong::new);

    private final AtomicLong lastRequestNanos = LAST_REQUEST_NANOS.get();
    private final ProcessorContext<?, ?> context;
    private @Nullable Cancellable ticking;
    private int uncommittedRequests;
    private long beganMs;
    private long endedMs = nowMs() - INTERVAL_MS;
    private long tookMs;

    CommitPacer(ProcessorContext<?, ?> context) {
        this.context = context;
    }

    void onBarrier() {
        // A punctuation itself makes work to commit, so an idle task must have none.
        if (ticking == null) ticking = context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, wallMs -> tick());
    }

    /** A record from the log has been dealt with, which for a page of a claim takes milliseconds. */
    void afterRecord(int requests) {
        uncommittedRequests += requests;
        if (uncommittedRequests >= MAX_UNCOMMITTED_REQUESTS) context.commit();
        lastRequestNanos.setPlain(System.nanoTime());
    }

    /** With a backlog, readers get no more of the thread's time than is left to the writers. */
    private void tick() {
        boolean isBehind = System.nanoTime() - lastRequestNanos.getPlain() < CAUGHT_UP_NANOS;
        if (nowMs() - endedMs >= (isBehind ? Math.max(BEHIND_MS, tookMs) : SHORTEST_MS)) context.commit();
    }

    void beforeCommit() {
        beganMs = nowMs();
    }

    void afterCommit() {
        uncommittedRequests = 0;
        if (beganMs == 0) return;
        endedMs = nowMs();
        tookMs = endedMs - beganMs;
        beganMs = 0;
        if (ticking != null) ticking.cancel();
        ticking = null;
    }

    private static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }
}
