package dev.meshkeep.testkit.internal;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs actions in the order of their virtual times. One thread drives it; any may {@link #submit} and read the clock. */
public final class Timeline {
    private record Event(long atNanos, long order, Runnable action) {}

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atNanos).thenComparingLong(Event::order));
    private final Queue<Runnable> submitted = new ConcurrentLinkedQueue<>();
    private final long originNanos;
    private volatile long elapsedNanos;
    private volatile @Nullable Thread sleeper;
    private long scheduled;

    /** @param originNanos what {@link #nanoTime} says at the start */
    public Timeline(long originNanos) {
        this.originNanos = originNanos;
    }

    public long nanoTime() {
        return originNanos + elapsedNanos;
    }

    public long elapsedNanos() {
        return elapsedNanos;
    }

    public void after(long delayNanos, Runnable action) {
        events.add(new Event(elapsedNanos + delayNanos, scheduled++, action));
    }

    /** Repeats an action until it returns false. One that throws is repeated too. */
    public void every(long periodNanos, BooleanSupplier action) {
        after(periodNanos, () -> {
            boolean again = true;
            try {
                again = action.getAsBoolean();
            } finally {
                if (again) every(periodNanos, action);
            }
        });
    }

    /** Has an action run before the next event. */
    public void submit(Runnable action) {
        submitted.add(action);
        LockSupport.unpark(sleeper);
    }

    /** Runs the next action that is due by then. If there is none, moves the clock there and returns false. */
    public boolean step(long untilNanos) {
        Runnable action = submitted.poll();
        if (action == null && !events.isEmpty() && events.element().atNanos() <= untilNanos) {
            Event next = events.remove();
            elapsedNanos = Math.max(elapsedNanos, next.atNanos());
            action = next.action();
        }
        if (action == null) {
            elapsedNanos = Math.max(elapsedNanos, untilNanos);
            return false;
        }
        action.run();
        return true;
    }

    public void runFor(long nanos) {
        long untilNanos = elapsedNanos + nanos;
        while (step(untilNanos)) {}
    }

    /** Keeps pace with the real clock, which must be the origin's, for as long as the condition holds. */
    public void runInRealTime(BooleanSupplier goOn) {
        sleeper = Thread.currentThread();
        while (goOn.getAsBoolean()) {
            if (!step(System.nanoTime() - originNanos)) {
                LockSupport.parkNanos(events.element().atNanos() - elapsedNanos);
            }
        }
    }
}
