package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.Pending;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Tasks that other threads have for the game's thread. They run in the order in which they came. */
public final class Submissions implements Executor {
    private static final int MAX_WAITING = 65_536;

    private final Callbacks callbacks;
    private final Queue<Runnable> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private boolean closed;

    public Submissions(Callbacks callbacks) {
        this.callbacks = callbacks;
    }

    @Override
    public synchronized void execute(Runnable task) {
        if (closed) throw new RejectedExecutionException("the worker is closed");
        if (!waiting.offer(task)) {
            throw new RejectedExecutionException(
                    "%d tasks wait for the worker's thread; does it still poll?".formatted(MAX_WAITING));
        }
    }

    /** Every failure is the future's. Any thread may call. */
    public <T> CompletableFuture<T> submit(Supplier<Pending<T>> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            execute(() -> start(call, result));
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(e);
        }
        return result;
    }

    private static <T> void start(Supplier<Pending<T>> call, CompletableFuture<T> result) {
        if (result.isDone()) return;
        try {
            CompletableFuture<T> started = call.get().toFuture();
            var unusedOutcome = started.whenComplete((value, failure) -> {
                if (failure == null) result.complete(value);
                else result.completeExceptionally(failure);
            });
            var unusedWithdrawal = result.whenComplete((value, failure) -> started.cancel(false));
        } catch (Throwable thrown) {
            result.completeExceptionally(thrown);
            if (thrown instanceof Error error) throw error;
        }
    }

    /** Queues those that wait now as callbacks, for as long as the budget lasts. One that they submit waits a frame. */
    public void post(Budget budget) {
        post(waiting.size(), budget);
    }

    private void post(int left, Budget budget) {
        Runnable task = left > 0 && budget.allowsStep() ? waiting.poll() : null;
        if (task == null) return;
        callbacks.call(() -> "a task of the worker's executor", task);
        callbacks.post(() -> post(left - 1, budget));
    }

    /** Refuses further tasks, and runs those that it has accepted. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        for (Runnable task; (task = waiting.poll()) != null; ) {
            try {
                task.run();
            } catch (Throwable thrown) {
                // Later, since a handler that throws would keep the worker from its last saves.
                callbacks.post(() -> callbacks.report("a task of the worker's executor", thrown));
            }
        }
    }
}
