package dev.meshkeep.worker;

import dev.meshkeep.worker.link.Network;
import java.time.Duration;

/** How a {@link WorkerBuilder} gets the library's core. Not for games. */
public interface AgentFactory {
    /** A worker that has begun to join. */
    interface Started extends Worker {
        void awaitAdmission(Duration limit);

        boolean isClosed();

        /** The time of its last poll, or the end of its shutdown's patience. Any thread may call. */
        long busyUntilNanos();
    }

    Started start(AgentSettings settings, Network network, WorkerListener listener);
}
