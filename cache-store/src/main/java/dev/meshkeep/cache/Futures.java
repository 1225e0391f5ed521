package dev.meshkeep.cache;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The few things that {@link CompletableFuture} does not do by itself. */
final class Futures {
    private Futures() {}

    static void whenDone(CompletableFuture<?> future, Runnable action) {
        var unused = future.whenComplete((value, failure) -> action.run());
    }

    /** Like {@code thenApply}, but cancelling the result cancels the source too. */
    static <T, R> CompletableFuture<R> map(CompletableFuture<T> source, Function<T, R> mapping) {
        CompletableFuture<R> result = source.thenApply(mapping);
        whenDone(result, () -> source.cancel(true));
        return result;
    }

    /** Runs a task that does not block, later, on the JDK's timer thread. */
    static void after(long millis, Runnable task) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(task);
    }
}
