package dev.meshkeep.worker;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.worker.type.Timing;
import dev.meshkeep.worker.type.TypeRegistry;
import java.time.Duration;
import java.util.function.Supplier;

/** What a builder has decided. Not for games. */
public record AgentSettings(
        String id,
        String address,
        String build,
        ErrorHandler onError,
        double capacity,
        TypeRegistry registry,
        Timing timing,
        long maxBacklogBytes,
        Duration tickPeriod,
        Duration drainTimeout,
        Supplier<SharedCache> cache,
        boolean ownsCache,
        RemoteGame game) {}
