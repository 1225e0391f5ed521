package dev.meshkeep.ops.cache;

import dev.meshkeep.cache.RemoteCache;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.ops.cli.ServiceOptions;
import java.time.Duration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The key and the service of a command that moves an object, as a mixin. */
final class ObjectArguments {
    @Parameters(index = "0", paramLabel = "KEY")
    private String key;

    @Mixin
    private ServiceOptions service;

    String key() {
        return new CacheKey(key).text();
    }

    /** The service applies its own limits, which may be higher than a worker's defaults. */
    RemoteCache cache() {
        return new RemoteCache(
                service.url().toString(), service.token(), CacheLimits.LARGEST_OBJECT_BYTES, Duration.ofMinutes(2));
    }
}
