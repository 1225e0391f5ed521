package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.WorkerStats;
import java.time.Duration;

/** What {@link WorkerStats} reports, across incarnations. */
public final class Counters {
    /** What is counted. */
    public enum Event {
        SAVED,
        SAVE_FAILED,
        RESTORED,
        RESTORE_FAILED,
        HANDED_IN,
        HANDED_OUT,
        GROUP_SPLIT,
        DIED,
        CALLBACK_THREW
    }

    private final long[] counts = new long[Event.values().length];
    private long lastRestoreNanos;

    public void count(Event event) {
        counts[indexOf(event)]++;
    }

    public void restoreTook(long nanos) {
        lastRestoreNanos = nanos;
    }

    public WorkerStats stats(Health health, int entities, int containers) {
        return new WorkerStats(
                health,
                entities,
                containers,
                of(Event.SAVED),
                of(Event.SAVE_FAILED),
                of(Event.RESTORED),
                of(Event.RESTORE_FAILED),
                of(Event.HANDED_IN),
                of(Event.HANDED_OUT),
                of(Event.GROUP_SPLIT),
                of(Event.DIED),
                of(Event.CALLBACK_THREW),
                Duration.ofNanos(lastRestoreNanos));
    }

    private long of(Event event) {
        return counts[indexOf(event)];
    }

    @SuppressWarnings("EnumOrdinal") // The counts never leave this process.
    private static int indexOf(Event event) {
        return event.ordinal();
    }
}
