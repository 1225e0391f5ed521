package dev.meshkeep.cache.store;

import dev.meshkeep.cache.store.HostCounters.Counter;
import dev.meshkeep.cache.store.ObjectStore.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a store keeps: it removes what has gone unread for too long, and then what was read least recently until
 * the rest is under the cap. The store learns of a read only once a day, which is too coarse to rank by, so exact times
 * are also kept in memory.
 */
final class Retention {
    private static final long REFRESH_MILLIS = Duration.ofDays(1).toMillis();
    private static final int MAX_REMEMBERED_READS = 100_000;
    private static final int MAX_REMOVALS_PER_PASS = 50_000;
    private static final Comparator<Entry> OLDEST_FIRST = Comparator.comparingLong(Entry::lastReadMillis)
            .thenComparing(entry -> entry.key().text());

    private final ObjectStore store;
    private final CacheLimits limits;
    private final HostCounters counters;
    private final LongSupplier clockMillis;
    private final LongSupplier clockNanos;
    private final Map<CacheKey, Long> recentReads = new ConcurrentHashMap<>();
    private final AtomicLong removals = new AtomicLong();

    private volatile CacheHost.Usage usage = new CacheHost.Usage(0, 0);
    private long bytesSinceCount;

    /** The least by which the wall clock has been ahead of the running time. */
    private @Nullable Long leastOffsetMillis;

    Retention(
            ObjectStore store,
            CacheLimits limits,
            HostCounters counters,
            LongSupplier clockMillis,
            LongSupplier clockNanos) {
        this.store = store;
        this.limits = limits;
        this.counters = counters;
        this.clockMillis = clockMillis;
        this.clockNanos = clockNanos;
    }

    CacheHost.Usage usage() {
        return usage;
    }

    void read(CacheKey key, long storedLastReadMillis) throws IOException {
        long nowMillis = clockMillis.getAsLong();
        if (recentReads.size() < MAX_REMEMBERED_READS || recentReads.containsKey(key)) {
            recentReads.put(key, nowMillis);
        }
        if (nowMillis - storedLastReadMillis > REFRESH_MILLIS) {
            store.touch(key, nowMillis);
        }
    }

    long removals() {
        return removals.get();
    }

    boolean remove(CacheKey key) throws IOException {
        boolean removed = store.remove(key);
        removals.incrementAndGet();
        recentReads.remove(key);
        return removed;
    }

    void clear() throws IOException {
        store.clear();
        removals.incrementAndGet();
        recentReads.clear();
        recount();
    }

    synchronized void added(long bytes) throws IOException {
        usage = usage.plus(1, bytes);
        bytesSinceCount += bytes;
        // Other processes may be filling the same store, and only a count shows what they have added.
        if (usage.bytes() > limits.maxTotalBytes() || bytesSinceCount > limits.maxTotalBytes() / 20) {
            enforce();
        }
    }

    synchronized void enforce() throws IOException {
        boolean evicting = false;
        boolean more = true;
        while (more) {
            Census census = count();
            evicting |= usage.bytes() > limits.maxTotalBytes();
            more = removeOldest(census.oldest(), evicting, expiryMillis(census))
                    && census.objects > MAX_REMOVALS_PER_PASS;
        }
        long forgetBefore = clockMillis.getAsLong() - REFRESH_MILLIS;
        recentReads.values().removeIf(readMillis -> readMillis < forgetBefore);
    }

    /**
     * The time by which objects expire. It goes on from the last read that the store knew at first, and follows no leap
     * of the clock, so that a wrong one expires nothing early.
     */
    private long expiryMillis(Census census) {
        long runningMillis = clockNanos.getAsLong() / 1_000_000;
        long offsetMillis = clockMillis.getAsLong() - runningMillis;
        if (leastOffsetMillis == null) {
            leastOffsetMillis = census.objects == 0 ? offsetMillis : census.newestMillis - runningMillis;
        }
        leastOffsetMillis = Math.min(leastOffsetMillis, offsetMillis);
        return runningMillis + leastOffsetMillis;
    }

    /** Returns whether every one of the candidates had to go. */
    private boolean removeOldest(List<Entry> candidates, boolean evicting, long nowMillis) throws IOException {
        // A count reads the whole store, so an eviction frees a tenth of it rather than one object's worth.
        long targetBytes = Math.max(limits.maxTotalBytes() - limits.maxTotalBytes() / 10, limits.maxObjectBytes());
        for (Entry entry : candidates) {
            boolean expired = !limits.expiry().isZero()
                    && nowMillis - entry.lastReadMillis() > limits.expiry().toMillis();
            if (!expired && !(evicting && usage.bytes() > targetBytes)) {
                return false;
            }
            if (remove(entry.key())) {
                counters.add(expired ? Counter.EXPIRED : Counter.EVICTED, 1);
            }
            usage = usage.plus(-1, -entry.size());
        }
        return true;
    }

    synchronized CacheHost.Usage recount() throws IOException {
        count();
        return usage;
    }

    private Census count() throws IOException {
        Census census = new Census();
        store.forEach(census);
        usage = new CacheHost.Usage(census.objects, census.bytes);
        bytesSinceCount = 0;
        return census;
    }

    /** Totals a listing and keeps its oldest entries, in bounded memory however many there are. */
    private final class Census implements Consumer<Entry> {
        private final PriorityQueue<Entry> newestOnTop = new PriorityQueue<>(OLDEST_FIRST.reversed());
        long objects;
        long bytes;
        long newestMillis;

        @Override
        public void accept(Entry entry) {
            objects++;
            newestMillis = Math.max(newestMillis, entry.lastReadMillis());
            bytes += entry.size();
            long readMillis = Math.max(entry.lastReadMillis(), recentReads.getOrDefault(entry.key(), Long.MIN_VALUE));
            newestOnTop.add(new Entry(entry.key(), entry.size(), readMillis));
            if (newestOnTop.size() > MAX_REMOVALS_PER_PASS) {
                newestOnTop.remove();
            }
        }

        List<Entry> oldest() {
            return newestOnTop.stream().sorted(OLDEST_FIRST).toList();
        }
    }
}
