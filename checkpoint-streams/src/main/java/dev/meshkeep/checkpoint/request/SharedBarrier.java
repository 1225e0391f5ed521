package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent readers share barriers. One is in flight at a time; those who come meanwhile share the next, since
 * the one in flight began before they did.
 */
public final class SharedBarrier<T> {
    private final Supplier<CompletableFuture<T>> send;
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private @Nullable CompletableFuture<T> next;

    public SharedBarrier(Supplier<CompletableFuture<T>> send) {
        this.send = send;
    }

    /** Blocks until a barrier that was sent after this call began has completed. */
    public T await() {
        return UnavailableException.await(join());
    }

    private synchronized CompletableFuture<T> join() {
        if (next == null) {
            next = inFlight.handle((result, failure) -> true).thenComposeAsync(ended -> start());
            inFlight = next;
        }
        return next;
    }

    private CompletableFuture<T> start() {
        synchronized (this) {
            next = null;
        }
        return send.get();
    }
}
