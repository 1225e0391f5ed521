package dev.meshkeep.cache;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/** The caller's own code for a key, and the future that the caller holds. */
record Computation(Executor executor, Callable<byte[]> compute, CompletableFuture<byte[]> result) {

    /**
     * Computes, unless the caller has cancelled, and hands the bytes to {@code keep} before the caller has them.
     * Whatever happens, {@code afterwards} runs once there is nothing more to compute or to keep.
     */
    void start(Function<byte[], CompletableFuture<?>> keep, Runnable afterwards) {
        try {
            executor.execute(() -> Futures.whenDone(run(keep), afterwards));
        } catch (RejectedExecutionException e) {
            afterwards.run();
            result.completeExceptionally(e);
        }
    }

    private CompletableFuture<?> run(Function<byte[], CompletableFuture<?>> keep) {
        if (result.isDone()) {
            return result;
        }
        try {
            byte[] bytes = Objects.requireNonNull(compute.call(), "the computation returned null");
            CompletableFuture<?> kept = keep.apply(bytes);
            result.complete(bytes);
            return kept;
        } catch (Throwable failure) {
            result.completeExceptionally(failure);
            return result;
        }
    }
}
