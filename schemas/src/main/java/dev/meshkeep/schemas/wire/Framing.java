package dev.meshkeep.schemas.wire;

/** Encodes and decodes the values of one topic. Safe on any thread. */
public interface Framing<T> {
    byte[] encode(T event);

    /**
     * Throws {@link UndecodableException} if no retry can make an event of these bytes, and {@link
     * RegistryUnavailableException} if that cannot be told yet. Such a value must be tried again, never skipped. Nor may one
     * that throws {@code LaterReleaseException}.
     */
    T decode(byte[] value);
}
