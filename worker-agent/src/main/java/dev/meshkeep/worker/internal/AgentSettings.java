package dev.meshkeep.worker.internal;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.worker.ErrorHandler;
import dev.meshkeep.worker.layout.Layouts;
import dev.meshkeep.worker.layout.Timing;
import java.time.Duration;
import java.util.function.Supplier;

/** What the builder decided. */
public record AgentSettings(
        String id,
        String address,
        String build,
        ErrorHandler onError,
        double capacity,
        Layouts layouts,
        Timing timing,
        long maxBacklogBytes,
        Duration tickPeriod,
        Duration drainTimeout,
        Supplier<SharedCache> cache,
        boolean ownsCache) {}
