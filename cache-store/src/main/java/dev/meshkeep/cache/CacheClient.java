package dev.meshkeep.cache;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * The way to a store. Implement it to use a store of your own, such as an object storage service, and pass it to
 * {@link SharedCache#using}, which adds the threads, limits, timeouts, back-off, logging and statistics.
 *
 * <p>Calls come from several threads at once, with valid keys only. They may block, and are interrupted on a timeout or
 * a cancellation. Throw if the store is unavailable.
 */
public interface CacheClient extends AutoCloseable {
    /** Returns the object, or nothing if it is absent or damaged. */
    Optional<byte[]> get(String key) throws IOException;

    /** Stores the object unless the key is stored already, and returns whether it was written. */
    boolean put(String key, byte[] bytes) throws IOException;

    /**
     * Takes or renews the right to compute a key, and returns false while another holder has it. By default every
     * request is granted, so everyone who misses computes.
     */
    default boolean lease(String key, String holder, Duration length) throws IOException {
        return true;
    }

    /** Ends a lease early, if this holder has it. */
    default void release(String key, String holder) throws IOException {}

    @Override
    default void close() {}
}
