package dev.meshkeep.history.rollback;

import dev.meshkeep.schemas.event.Entity;

/** Bounds the memory that one side of a rollback takes, then or now. */
final class MemoryBudget {
    private static final int MAX_ENTITIES = 200_000;
    private static final long MAX_STATE_BYTES = 128 << 20;

    private int entities;
    private long bytes;

    Entity take(Entity entity) {
        bytes += entity.getState().remaining();
        if (++entities > MAX_ENTITIES || bytes > MAX_STATE_BYTES) {
            throw new IllegalArgumentException(
                    "a rollback takes at most %d entities and %d MiB of state; go container by container"
                            .formatted(MAX_ENTITIES, MAX_STATE_BYTES >> 20));
        }
        return entity;
    }
}
