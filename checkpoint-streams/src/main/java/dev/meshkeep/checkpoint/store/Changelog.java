package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.log.FormerPlace;
import org.jspecify.annotations.Nullable;

/** The two topics from which a store can be rebuilt. */
public enum Changelog {
    ENTITIES,
    CONTROL;

    /** Appends to a changelog within the open transaction. */
    @FunctionalInterface
    public interface Writer {
        /**
         * Appends one record.
         *
         * @param value null removes the key
         * @param was null unless it is a whole record of the entities
         */
        void append(Changelog changelog, String key, byte @Nullable [] value, @Nullable FormerPlace was);
    }

    /** Says whether a store on disk can catch up by reading on from its offset. */
    public interface Origin {
        /** Changes when the topics are made anew. */
        String id();

        /** Whether compaction may have dropped a removal that lies after an offset, which was current at a time. */
        boolean mayHaveDroppedRemovals(int partition, long offset, long currentAtMs);
    }
}
