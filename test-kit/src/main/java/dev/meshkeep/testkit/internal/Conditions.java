package dev.meshkeep.testkit.internal;

import dev.meshkeep.schemas.AtomicParts;

/** What the network does to messages. */
public interface Conditions {
    /** No delay and no doubt. */
    Conditions PERFECT = () -> 0;

    /** How long the next message takes. */
    long delayNanos();

    /** Whether the requests of one write reach a partition one by one. */
    default boolean splitsWrites() {
        return false;
    }

    /** The size of a record above which a new link splits an intent. */
    default int intentBytes() {
        return AtomicParts.PAGE_BYTES;
    }

    /** Whether compaction has taken a superseded assignment before a worker could read it. */
    default boolean compacts() {
        return false;
    }
}
