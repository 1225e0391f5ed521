package dev.meshkeep.server.service;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/**
 * The time by which things expire. It follows the system's clock, but believes a leap forward only once that has lasted
 * for as long as the things are kept. So a wrong clock expires nothing early, and nor does a stop. Safe on any thread.
 */
final class ExpiryClock implements LongSupplier {
    /** How far the wall clock was ahead of the running time, and until when. */
    private record Offset(long ms, long untilMs) {}

    private final long keptMs;
    private final LongSupplier wallMs;
    private final LongSupplier runningMs;

    /** Those that may yet be the least, which is the first. */
    private final Deque<Offset> offsets = new ArrayDeque<>();

    /** @param lastRanAtMs the wall clock when the running time last stopped */
    ExpiryClock(Duration kept, long lastRanAtMs, LongSupplier wallMs, LongSupplier runningMs) {
        this.keptMs = kept.toMillis();
        this.wallMs = wallMs;
        this.runningMs = runningMs;
        long nowMs = runningMs.getAsLong();
        offsets.add(new Offset(lastRanAtMs - nowMs, nowMs));
    }

    @Override
    public synchronized long getAsLong() {
        long wall = wallMs.getAsLong();
        long nowMs = runningMs.getAsLong();
        // For all we know, the last offset held until now.
        offsets.add(new Offset(offsets.removeLast().ms(), nowMs));
        while (!offsets.isEmpty() && offsets.getLast().ms() >= wall - nowMs) offsets.removeLast();
        offsets.add(new Offset(wall - nowMs, nowMs));
        while (nowMs - offsets.getFirst().untilMs() > keptMs) offsets.removeFirst();
        return nowMs + offsets.getFirst().ms();
    }
}
