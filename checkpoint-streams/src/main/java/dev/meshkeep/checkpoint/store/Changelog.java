package dev.meshkeep.checkpoint.store;

import org.jspecify.annotations.Nullable;

/** The two topics from which a store can be rebuilt. */
public enum Changelog {
    ENTITIES,
    CONTROL;

    /** Appends to a changelog within the open transaction. A null value removes the key. */
    @FunctionalInterface
    public interface Writer {
        void append(Changelog changelog, String key, byte @Nullable [] value);
    }

    /** Says whether a store on disk can catch up by reading on from its offset. */
    public interface Origin {
        /** Changes when the topics are made anew. */
        String id();

        /** Whether compaction may have dropped a removal that lies after an offset, which was current at a time. */
        boolean mayHaveDroppedRemovals(int partition, long offset, long currentAtMs);
    }
}
