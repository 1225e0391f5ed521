package dev.meshkeep.cache;

/** What became of a put. */
public enum PutResult {
    STORED,
    /** The key had an object already, and that one stays. */
    ALREADY_STORED,
    /** The cache is off, unavailable or overloaded, or the key or object is not allowed. The log says which. */
    DROPPED
}
