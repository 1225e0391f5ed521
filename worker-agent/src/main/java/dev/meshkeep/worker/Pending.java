package dev.meshkeep.worker;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A result that comes later. Its callbacks run inside {@link Worker#poll}, on the game's thread. */
public interface Pending<T> {
    /** Runs once it has succeeded. */
    Pending<T> then(Consumer<? super T> callback);

    /** Runs once it has failed, timed out or been cancelled. A failure without such a callback is logged. */
    Pending<T> otherwise(Consumer<? super MeshException> callback);

    /** Stops waiting after this long. Without a timeout it waits through any outage. */
    Pending<T> timeout(Duration limit);

    /** Stops waiting. A claim is withdrawn; a save is still made. Does nothing once it is done. */
    void cancel();

    /**
     * The result, for other threads. Call this on the game's thread, which also completes the future and so must never wait
     * for it. A future that is cancelled or times out {@linkplain #cancel cancels} this at the next poll.
     */
    CompletableFuture<T> toFuture();

    boolean isDone();

    /**
     * The result, without waiting.
     *
     * @throws MeshException if it failed
     * @throws IllegalStateException if it is not done
     */
    T result();
}
