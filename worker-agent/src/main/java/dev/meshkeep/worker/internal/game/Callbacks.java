package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.ErrorHandler;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.link.Network;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Game code waits here until the agent is between two steps, so that it may call the agent in turn. */
public final class Callbacks {
    private record Timer(long dueNanos, long order, Runnable action) {}

    private final Network clock;
    private final ErrorHandler onError;
    private final Counters counters;
    private final Queue<Runnable> due = new ArrayDeque<>();
    private final Queue<Runnable> fromOtherThreads = new ConcurrentLinkedQueue<>();
    private final Queue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos).thenComparingLong(Timer::order));
    private final Set<Promise<?>> awaitedElsewhere = new LinkedHashSet<>();
    private long timersSet;

    public Callbacks(Network clock, ErrorHandler onError, Counters counters) {
        this.clock = clock;
        this.onError = onError;
        this.counters = counters;
    }

    /** Queues the game's own code, which may throw anything. */
    public void call(Supplier<String> where, Runnable gameCode) {
        post(() -> {
            try {
                gameCode.run();
            } catch (Throwable thrown) {
                report(where.get(), thrown);
            }
        });
    }

    /** The handler may throw, so this must be the last thing that a callback does. */
    public void report(String where, Throwable thrown) {
        counters.count(Counters.Event.CALLBACK_THREW);
        if (thrown instanceof InterruptedException) Thread.currentThread().interrupt();
        onError.handle(where, thrown);
    }

    public void post(Runnable callback) {
        due.add(callback);
    }

    void postFromAnyThread(Runnable callback) {
        fromOtherThreads.add(callback);
    }

    public void postAfter(Duration delay, Runnable action) {
        timers.add(new Timer(clock.nanoTime() + delay.toNanos(), timersSet++, action));
    }

    /** Takes in what other threads posted, and the timers that have run out. */
    public void collect(long nowNanos) {
        for (Runnable next; (next = fromOtherThreads.poll()) != null; ) due.add(next);
        for (Timer next; (next = timers.peek()) != null && nowNanos - next.dueNanos() >= 0; timers.remove()) {
            due.add(next.action());
        }
    }

    /** Another thread may be blocked on this promise, so it must not outlive the worker. */
    void noteAwaited(Promise<?> promise) {
        awaitedElsewhere.add(promise);
        promise.whenSettled(() -> awaitedElsewhere.remove(promise));
    }

    public void interruptAwaited() {
        List.copyOf(awaitedElsewhere)
                .forEach(promise ->
                        promise.fail(MeshException.Kind.INTERRUPTED, "was interrupted: the worker shut down", null));
    }

    public void run() {
        for (Runnable next; (next = due.poll()) != null; ) next.run();
    }
}
