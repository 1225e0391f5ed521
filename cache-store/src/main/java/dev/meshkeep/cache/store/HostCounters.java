package dev.meshkeep.cache.store;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What a cache's host has done since it started. Any thread may use it. */
public final class HostCounters {
    /** The things that are counted. */
    public enum Counter {
        HITS,
        MISSES,
        /** Requests that failed in the store or were cut off. */
        ERRORS,
        /** Objects written. */
        PUTS,
        /** Puts of a key that was stored already. */
        REPEATED_PUTS,
        /** Repeated puts whose bytes differ from the stored ones: the computation is not deterministic. */
        DIFFERING_PUTS,
        /** Objects removed because they no longer matched their checksum. */
        DAMAGED,
        EXPIRED,
        /** Objects removed to stay under the cap on total size. */
        EVICTED,
        /** Requests turned away because every slot was taken. */
        REFUSED,
        BYTES_READ,
        BYTES_WRITTEN
    }

    private final Map<Counter, LongAdder> counts = new EnumMap<>(Counter.class);

    HostCounters() {
        for (Counter counter : Counter.values()) {
            counts.put(counter, new LongAdder());
        }
    }

    public void add(Counter counter, long amount) {
        requireNonNull(counts.get(counter)).add(amount);
    }

    public long get(Counter counter) {
        return requireNonNull(counts.get(counter)).sum();
    }
}
