package dev.meshkeep.cache.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps write-once objects and the leases on computing them. Any thread may call it, and calls block. Limits, checking
 * and expiry are {@link CacheHost}'s.
 */
public interface ObjectStore extends AutoCloseable {
    /** One object in a listing. */
    record Entry(CacheKey key, long size, long lastReadMillis) {}

    /** A store in a folder, which processes on one machine may share. */
    static ObjectStore files(Path folder) {
        return files(folder, 0);
    }

    /** The same, but it starts no upload while its disk has less room than the reserve. */
    static ObjectStore files(Path folder, long reserveBytes) {
        return new FileStore(folder, reserveBytes);
    }

    /**
     * A store in PostgreSQL, which any number of processes may share. It connects on first use, and needs the driver,
     * HikariCP and Flyway on the class path.
     */
    static ObjectStore postgres(String jdbcUrl, int requestsAtOnce) {
        return new PostgresStore(new CacheDatabase(jdbcUrl, requestsAtOnce));
    }

    /** A store on this process's heap. */
    static ObjectStore memory() {
        return new MemoryStore();
    }

    /** The kind of store, for statistics. */
    String name();

    /** Returns null if the key is absent, and throws a {@link BadObjectException} if what is there is unreadable. */
    @Nullable
    StoredObject open(CacheKey key) throws IOException;

    /**
     * Reads the body to its end and then publishes it, unless the key is taken by then. If reading throws, nothing is
     * kept.
     *
     * @return whether this call's bytes were the ones kept
     */
    boolean create(CacheKey key, Checksum checksum, InputStream body, long nowMillis) throws IOException;

    /** Sets the last-read time of a key, if it is there. */
    void touch(CacheKey key, long nowMillis) throws IOException;

    /** Returns whether the key was there. */
    boolean remove(CacheKey key) throws IOException;

    /** Removes every object. */
    void clear() throws IOException;

    /** Lists the objects in any order, without holding the list in memory. */
    void forEach(Consumer<Entry> visitor) throws IOException;

    /** Takes or renews the lease on a key. Returns false if another holder's lease is still running. */
    boolean lease(CacheKey key, String holder, Duration length) throws IOException;

    /** Ends a lease, if this holder has it. */
    void release(CacheKey key, String holder) throws IOException;

    /** Removes what dead processes left behind. */
    void tidy() throws IOException;

    @Override
    default void close() {}
}
