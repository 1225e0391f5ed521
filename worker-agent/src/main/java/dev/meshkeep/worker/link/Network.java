package dev.meshkeep.worker.link;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Everything that the agent takes from the outside: links, time and chance. */
public interface Network {
    /** Opens the link of one incarnation, without waiting for anything. */
    Link connect(long incarnation);

    /** A monotonic clock. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** The source of incarnations and generated keys, which must not repeat across processes. */
    RandomGenerator random();

    /** Work on another thread has a result for the game. Virtual time must not run away from it. */
    default void expect(Future<?> work) {}

    /**
     * Asks the store, without waiting. The future fails with an {@link IllegalArgumentException} if asking again would not help.
     */
    CompletableFuture<QueryPage> query(EntityQuery query);

    /** Lets about a millisecond pass, while a join or a shutdown waits. */
    default void idle() {
        LockSupport.parkNanos(1_000_000);
    }
}
