package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.HostCounters;
import dev.meshkeep.cache.store.HostCounters.Counter;

/** The body of {@code GET /api/cache/stats}. {@link Counter} explains the counts. */
public record CacheReport(
        boolean ok,
        String store,
        long objects,
        long bytes,
        long maxBytes,
        long maxObjectBytes,
        long hits,
        long misses,
        long errors,
        long puts,
        long repeatedPuts,
        long differingPuts,
        long damaged,
        long expired,
        long evicted,
        long refused,
        long bytesRead,
        long bytesWritten) {

    /** With {@link CacheHost#estimatedUsage}, this touches no store and may be called often. */
    public static CacheReport of(CacheHost host, CacheHost.Usage usage) {
        HostCounters counts = host.counters();
        return new CacheReport(
                true,
                host.storeName(),
                usage.objects(),
                usage.bytes(),
                host.limits().maxTotalBytes(),
                host.limits().maxObjectBytes(),
                counts.get(Counter.HITS),
                counts.get(Counter.MISSES),
                counts.get(Counter.ERRORS),
                counts.get(Counter.PUTS),
                counts.get(Counter.REPEATED_PUTS),
                counts.get(Counter.DIFFERING_PUTS),
                counts.get(Counter.DAMAGED),
                counts.get(Counter.EXPIRED),
                counts.get(Counter.EVICTED),
                counts.get(Counter.REFUSED),
                counts.get(Counter.BYTES_READ),
                counts.get(Counter.BYTES_WRITTEN));
    }
}
