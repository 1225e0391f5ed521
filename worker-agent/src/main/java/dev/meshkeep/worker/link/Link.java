package dev.meshkeep.worker.link;

import dev.meshkeep.schemas.event.Heartbeat;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One incarnation's connection. The game's thread calls it, and only {@link #leave} may block. */
public interface Link {
    /** How often the latest heartbeat is repeated. */
    Duration HEARTBEAT_EVERY = Duration.ofMillis(250);

    /**
     * Queues requests. Batches reach each partition in order, and are retried until they land or the link breaks. The
     * writes of an atomic batch are applied all or none, and if anything later is, so are they. An earlier plain batch may be lost.
     */
    void send(Batch batch);

    /** The size of the batches that have not landed. */
    long unsentBytes();

    /** Sends a heartbeat now, and goes on repeating it without its report. */
    void beat(Heartbeat heartbeat);

    /** The game has polled. Heartbeats stop when it has not for long, so that a hung game loses its containers. */
    void polled();

    /** When the newest heartbeat that is known to have landed was sent. */
    long lastContactNanos();

    /** What to tell a user who has waited in vain to be admitted. */
    String describeSilence();

    /** Has {@link Incoming.CaughtUp} come after every assignment that is committed by now. One call at a time. */
    void catchUp();

    /** The next reply, or the next assignment from the start of that topic; null if there is none yet. */
    @Nullable
    Incoming receive();

    /** Has an action run, on any thread, whenever there may be something new to {@link #receive}. */
    default void whenIncoming(Runnable wake) {}

    /** Gives queued batches some time to land, sends a last heartbeat and closes. With no time, it returns at once. */
    void leave(Heartbeat last, Duration patience);

    /** A heartbeat as it is repeated. */
    static Heartbeat withoutReport(Heartbeat h) {
        return new Heartbeat(
                h.getWorker(),
                h.getIncarnation(),
                h.getPredecessor(),
                h.getPhase(),
                h.getAddress(),
                h.getCapacity(),
                null,
                h.getTypes(),
                h.getBuild(),
                h.getFailure());
    }
}
