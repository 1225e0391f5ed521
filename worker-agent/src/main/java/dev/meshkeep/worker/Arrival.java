package dev.meshkeep.worker;

/** How an entity came to this worker. Its fields and pose are set already. */
public record Arrival(Kind kind, String key, Whereabouts place) {
    /** The ways in. */
    public enum Kind {
        /** It came back with its container or carrier. */
        RESTORED,
        /** It was asked for by key, and had a record. */
        CLAIMED,
        /** It was asked for by key, and is new. */
        CREATED,
        /** Another worker passed it on. */
        HANDED_OVER
    }
}
