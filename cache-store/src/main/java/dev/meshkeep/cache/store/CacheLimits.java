package dev.meshkeep.cache.store;

import java.time.Duration;

/**
 * How much a cache keeps, and for how long.
 *
 * @param expiry how long an object may go unread; zero keeps it for ever
 */
public record CacheLimits(long maxObjectBytes, long maxTotalBytes, Duration expiry) {
    /** An object has to fit in an array, with room to spare. */
    public static final long LARGEST_OBJECT_BYTES = 1L << 30;

    public static final CacheLimits DEFAULT = new CacheLimits(32L << 20, 10L << 30, Duration.ofDays(30));

    public CacheLimits {
        if (maxObjectBytes < 1 || maxObjectBytes > LARGEST_OBJECT_BYTES) {
            throw new IllegalArgumentException("the limit on a cached object must be between 1 byte and 1 GiB");
        }
        if (maxTotalBytes < maxObjectBytes) {
            throw new IllegalArgumentException(
                    "the limit on the whole cache (%d bytes) must be at least that on one object (%d bytes)"
                            .formatted(maxTotalBytes, maxObjectBytes));
        }
        if (expiry.isNegative()) {
            throw new IllegalArgumentException("the cache's expiry must not be negative; 0 keeps objects for ever");
        }
    }

    /** These limits for a store on the heap, which may take a quarter of it at most. */
    public CacheLimits withinHeap() {
        long total = Math.min(maxTotalBytes, Runtime.getRuntime().maxMemory() / 4);
        return new CacheLimits(Math.min(maxObjectBytes, total), total, expiry);
    }
}
