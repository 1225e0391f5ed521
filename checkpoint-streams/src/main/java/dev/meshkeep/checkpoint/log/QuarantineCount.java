package dev.meshkeep.checkpoint.log;

import dev.meshkeep.schemas.MeshConfig;

/** Counts the records in the quarantine topic. Safe on any thread. */
public final class QuarantineCount implements AutoCloseable {
    private final Tail tail;
    private long count;

    public QuarantineCount(MeshConfig config) {
        tail = new Tail(config, config.topics().quarantine());
    }

    public synchronized long now() {
        tail.readNew(() -> count = 0, record -> count++);
        return count;
    }

    @Override
    public synchronized void close() {
        tail.close();
    }
}
