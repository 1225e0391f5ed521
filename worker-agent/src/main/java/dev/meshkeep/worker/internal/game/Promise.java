package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.link.Network;
import dev.meshkeep.worker.type.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's side of a {@link Pending}. The first outcome stands. */
public final class Promise<T> implements Pending<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Callbacks callbacks;
    private final String what;
    private final List<Runnable> whenSettled = new ArrayList<>(2);
    private @Nullable T value;
    private @Nullable MeshException failure;
    private boolean failureHandled;

    /** Makes a promise whose subject, such as "the save of crate:1", starts its error messages. */
    public Promise(Callbacks callbacks, String what) {
        this.callbacks = callbacks;
        this.what = what;
    }

    public static <T> Promise<T> failed(Callbacks callbacks, String what, Kind kind, String why) {
        Promise<T> promise = new Promise<>(callbacks, what);
        promise.fail(kind, why, null);
        return promise;
    }

    /** Brings the outcome of work on another thread to the game's, and cancels the work if the game stops waiting. */
    public static <T> Promise<T> following(
            Callbacks callbacks,
            String what,
            CompletableFuture<T> work,
            Network network,
            Function<Throwable, Kind> kindOf) {
        Promise<T> promise = new Promise<>(callbacks, what);
        promise.whenSettled(() -> work.cancel(false));
        network.expect(work.whenComplete((value, thrown) -> callbacks.postFromAnyThread(() -> {
            if (thrown == null) {
                promise.succeed(value);
            } else {
                Throwable cause =
                        thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
                promise.fail(kindOf.apply(cause), "failed: " + cause, cause);
            }
        })));
        return promise;
    }

    public void succeed(T result) {
        if (isDone()) return;
        value = result;
        settled();
    }

    public void fail(Kind kind, String why, @Nullable Throwable cause) {
        if (isDone()) return;
        MeshException failed = new MeshException(kind, what + " " + why, cause);
        failure = failed;
        settled();
        callbacks.post(() -> {
            if (!failureHandled && kind != Kind.CANCELLED) LOG.warn("{}", failed.getMessage());
        });
    }

    /** For the agent's own bookkeeping, which runs at once and not as a callback. */
    public void whenSettled(Runnable action) {
        if (isDone()) {
            action.run();
        } else {
            whenSettled.add(action);
        }
    }

    @Override
    public Pending<T> then(Consumer<? super T> callback) {
        whenSettled(() -> {
            T result = value;
            if (result != null) callbacks.call(() -> "a callback of " + what, () -> callback.accept(result));
        });
        return this;
    }

    @Override
    public Pending<T> otherwise(Consumer<? super MeshException> callback) {
        failureHandled = true;
        whenSettled(() -> {
            MeshException failed = failure;
            if (failed != null) callbacks.call(() -> "a callback of " + what, () -> callback.accept(failed));
        });
        return this;
    }

    @Override
    public Pending<T> timeout(Duration limit) {
        callbacks.postAfter(
                Timing.positive("timeout", limit),
                () -> fail(Kind.TIMED_OUT, "had no answer within %d ms".formatted(limit.toMillis()), null));
        return this;
    }

    @Override
    public void cancel() {
        fail(Kind.CANCELLED, "was cancelled", null);
    }

    @Override
    public CompletableFuture<T> toFuture() {
        failureHandled = true;
        if (value != null) return CompletableFuture.completedFuture(value);
        if (failure != null) return CompletableFuture.failedFuture(failure);
        CompletableFuture<T> future = new CompletableFuture<>();
        then(future::complete).otherwise(future::completeExceptionally);
        callbacks.noteAwaited(this);
        var unused = future.whenComplete((result, thrown) -> {
            if (thrown != null) callbacks.postFromAnyThread(this::cancel);
        });
        return future;
    }

    @Override
    public boolean isDone() {
        return value != null || failure != null;
    }

    @Override
    public T result() {
        if (failure != null) throw failure;
        if (value == null) throw new IllegalStateException(what + " is not done; keep polling, or use then(...)");
        return value;
    }

    private void settled() {
        whenSettled.forEach(Runnable::run);
        whenSettled.clear();
    }
}
