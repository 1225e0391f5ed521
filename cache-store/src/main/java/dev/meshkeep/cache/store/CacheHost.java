package dev.meshkeep.cache.store;

import dev.meshkeep.cache.store.HostCounters.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cache's rules over any store: checking, repair, limits and counting. Any thread may call it, and calls block. */
public final class CacheHost implements AutoCloseable {
    /** How much a store holds. */
    public record Usage(long objects, long bytes) {
        Usage plus(long moreObjects, long moreBytes) {
            return new Usage(objects + moreObjects, bytes + moreBytes);
        }
    }

    /** The longest that a dead holder can keep the others waiting. */
    public static final Duration MAX_LEASE = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(CacheHost.class);

    private final ObjectStore store;
    private final CacheLimits limits;
    private final LongSupplier clockMillis;
    private final HostCounters counters = new HostCounters();
    private final Retention retention;
    private final Object[] repairLocks = Stream.generate(Object::new).limit(64).toArray();
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(new CacheThreads("sweep"));

    CacheHost(ObjectStore store, CacheLimits limits, LongSupplier clockMillis, LongSupplier clockNanos) {
        this.store = store;
        this.limits = store instanceof MemoryStore ? limits.withinHeap() : limits;
        this.clockMillis = clockMillis;
        this.retention = new Retention(store, this.limits, counters, clockMillis, clockNanos);
    }

    /** Takes over a store, and sweeps it now and once an hour. */
    public static CacheHost start(ObjectStore store, CacheLimits limits) {
        CacheHost host = new CacheHost(store, limits, System::currentTimeMillis, System::nanoTime);
        var unused = host.sweeper.scheduleWithFixedDelay(host::sweep, 0, 1, TimeUnit.HOURS);
        return host;
    }

    /** Opens an object, without hashing it: the reader checks it and calls {@link #verify} if it fails. */
    public @Nullable StoredObject get(CacheKey key) throws IOException {
        StoredObject object = null;
        try {
            object = store.open(key);
        } catch (BadObjectException e) {
            verify(key);
        }
        if (object == null) {
            counters.add(Counter.MISSES, 1);
            return null;
        }
        try {
            retention.read(key, object.lastReadMillis());
        } catch (IOException e) {
            LOG.warn("Could not note that {} was read: {}", key, e.toString());
        }
        countHit(object.size());
        return object;
    }

    /** Counts a read, for a caller that answered it from a copy of its own. */
    public void countHit(long bytes) {
        counters.add(Counter.HITS, 1);
        counters.add(Counter.BYTES_READ, bytes);
    }

    /**
     * Stores an object unless its key holds a sound one already.
     *
     * @return whether it was written
     * @throws BadObjectException if the body is empty, too large or does not match the checksum
     */
    public boolean put(CacheKey key, Checksum checksum, InputStream body) throws IOException {
        CheckedStream checked = new CheckedStream(body, checksum, limits.maxObjectBytes());
        Checksum kept = verify(key);
        if (kept != null) {
            checked.transferTo(OutputStream.nullOutputStream());
        } else if (store.create(key, checksum, checked, clockMillis.getAsLong())) {
            counters.add(Counter.PUTS, 1);
            counters.add(Counter.BYTES_WRITTEN, checked.size());
            retention.added(checked.size());
            return true;
        } else {
            kept = verify(key);
        }
        counters.add(Counter.REPEATED_PUTS, 1);
        if (kept != null && !kept.equals(checksum)) {
            counters.add(Counter.DIFFERING_PUTS, 1);
            LOG.warn(
                    "A put of {} differs from the stored object, which stays. Either the computation is not"
                            + " deterministic or the key leaves out one of its inputs.",
                    key);
        }
        return false;
    }

    /** Hashes an object again and removes it if it is damaged. Returns its checksum if it is there and sound. */
    public @Nullable Checksum verify(CacheKey key) throws IOException {
        // Of two readers who met the same damage, the slower must not remove the faster one's repair.
        synchronized (repairLocks[Math.floorMod(key.hashCode(), repairLocks.length)]) {
            try (StoredObject object = store.open(key)) {
                if (object == null) {
                    return null;
                }
                new CheckedStream(object.body(), object.checksum(), object.size())
                        .transferTo(OutputStream.nullOutputStream());
                return object.checksum();
            } catch (BadObjectException e) {
                retention.remove(key);
                counters.add(Counter.DAMAGED, 1);
                LOG.warn("Removed {}: {}", key, e.getMessage());
                return null;
            }
        }
    }

    /** Takes or renews the right to compute a key. Returns false while another holder has it. */
    public boolean lease(CacheKey key, String holder, Duration length) throws IOException {
        return store.lease(key, holder, length);
    }

    /** Gives up a lease. */
    public void release(CacheKey key, String holder) throws IOException {
        store.release(key, holder);
    }

    /** Removes one object, and returns whether it was there. */
    public boolean evict(CacheKey key) throws IOException {
        return retention.remove(key);
    }

    /** Removes every object. */
    public void clear() throws IOException {
        retention.clear();
    }

    /** A number that changes whenever this host has removed anything, for a caller that keeps copies. */
    public long removals() {
        return retention.removals();
    }

    /** Counts what the store holds, by listing it. */
    public Usage countUsage() throws IOException {
        return retention.recount();
    }

    /** The last count plus the puts since. It costs nothing, and learns of removals at the next count. */
    public Usage estimatedUsage() {
        return retention.usage();
    }

    public HostCounters counters() {
        return counters;
    }

    public CacheLimits limits() {
        return limits;
    }

    public String storeName() {
        return store.name();
    }

    void sweep() {
        try {
            store.tidy();
            retention.enforce();
        } catch (IOException | RuntimeException e) {
            if (!sweeper.isShutdown()) {
                LOG.warn("Could not sweep the cache, and will try again in an hour: {}", e.toString());
            }
        }
    }

    @Override
    public void close() {
        CacheThreads.stop(sweeper);
        store.close();
    }
}
