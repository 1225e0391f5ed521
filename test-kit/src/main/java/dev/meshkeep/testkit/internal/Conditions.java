package dev.meshkeep.testkit.internal;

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

    /** Whether compaction has taken a superseded assignment before a worker could read it. */
    default boolean compacts() {
        return false;
    }
}
