package dev.meshkeep.testkit.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Delivers in order, each item after its own delay, and only while it is open. */
final class Pipe {
    private static final long RETRY_NANOS = 40_000_000;

    private record Item(long dueNanos, Runnable delivery) {}

    private final Timeline timeline;
    private final LongSupplier delayNanos;
    private final BooleanSupplier isOpen;
    private final Deque<Item> items = new ArrayDeque<>();
    private boolean scheduled;

    Pipe(Timeline timeline, LongSupplier delayNanos, BooleanSupplier isOpen) {
        this.timeline = timeline;
        this.delayNanos = delayNanos;
        this.isOpen = isOpen;
    }

    void add(Runnable delivery) {
        items.add(new Item(timeline.elapsedNanos() + delayNanos.getAsLong(), delivery));
        schedule();
    }

    int size() {
        return items.size();
    }

    void keepFirst(int count) {
        while (items.size() > count) items.removeLast();
    }

    private void schedule() {
        if (scheduled || items.isEmpty()) return;
        scheduled = true;
        timeline.after(Math.max(0, items.element().dueNanos() - timeline.elapsedNanos()), this::deliver);
    }

    private void deliver() {
        if (!items.isEmpty() && !isOpen.getAsBoolean()) {
            timeline.after(RETRY_NANOS, this::deliver);
            return;
        }
        Item next = items.poll();
        scheduled = false;
        schedule();
        if (next != null) next.delivery().run();
    }
}
