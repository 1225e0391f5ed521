package dev.meshkeep.schemas.wire;

/** Reads the values that were written with one schema. Safe on any thread. */
interface ValueReader<T> {
    /** @param offset where the datum starts, after the header */
    T read(byte[] value, int offset);
}
