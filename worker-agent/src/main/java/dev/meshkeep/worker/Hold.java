package dev.meshkeep.worker;

import java.time.Duration;

/** Asks the planner not to move a container for now. It expires by itself, and dies with its worker. */
public interface Hold extends AutoCloseable {
    /** The longest hold. A longer one is cut to this. */
    Duration MAX = Duration.ofMinutes(2);

    Duration remaining();

    /** Releases this worker's hold on the container. */
    @Override
    void close();
}
