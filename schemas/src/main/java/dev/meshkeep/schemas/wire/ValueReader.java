package dev.meshkeep.schemas.wire;

/** Reads the values that were written with one schema. Safe on any thread. */
interface ValueReader<T> {
    /** Reads the datum that starts at an offset, after the header. */
    T read(byte[] value, int offset);
}
