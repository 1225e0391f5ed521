package dev.meshkeep.server.service;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.cache.store.ObjectStore;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.cache.CacheReport;
import dev.meshkeep.server.cache.CacheRoutes;
import dev.meshkeep.server.cache.ServingLimits;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The shared cache, which every instance serves whatever its roles, since workers may be given any one's address. */
final class CacheWiring {
    private final Settings settings;
    private final String store;
    private final CacheLimits limits;
    private boolean wasReset;

    CacheWiring(Settings settings) {
        this.settings = settings;
        this.store = settings.get(Keys.CACHE_STORE);
        this.limits = new CacheLimits(
                settings.get(Keys.CACHE_MAX_OBJECT_SIZE),
                settings.get(Keys.CACHE_MAX_SIZE),
                settings.get(Keys.CACHE_EXPIRY));
        if (store.equals("postgres") && settings.find(Keys.DATABASE).isEmpty()) {
            throw new UserError("cache.store=postgres needs a database; pass --database");
        }
    }

    /** Adds what a worker has to agree with the service on. */
    MeshConfig forWorkers(MeshConfig config) {
        return store.equals("off")
                ? config.with("cache.mode", "off")
                : config.with("cache.max.object.bytes", Long.toString(limits.maxObjectBytes()))
                        .with(
                                "cache.timeout.ms",
                                Long.toString(settings.get(Keys.CACHE_TIMEOUT).toMillis()));
    }

    void start(ServiceContext context, Parts parts) throws IOException {
        if (store.equals("off")) {
            return;
        }
        CacheHost host = parts.own(CacheHost.start(open(context), limits));
        if (settings.get(Keys.RESET_SHARED_CACHE) && !wasReset) {
            host.clear();
            wasReset = true;
        }
        parts.cards().put("cache", () -> CacheReport.of(host, host.estimatedUsage()));
        parts.metrics()
                .of(() -> CacheReport.of(host, host.estimatedUsage()))
                .gauge("cache.objects", "Objects in the shared cache", CacheReport::objects)
                .gauge("cache.bytes", "Their size", CacheReport::bytes)
                .counter("cache.hits", "Reads that found their object", CacheReport::hits)
                .counter("cache.misses", "Reads that did not", CacheReport::misses)
                .counter("cache.errors", "Requests that the cache's store failed", CacheReport::errors)
                .counter("cache.evicted", "Objects that were removed to make room", CacheReport::evicted)
                .counter("cache.damaged", "Objects whose checksum was wrong", CacheReport::damaged);
        parts.serve(new CacheRoutes(
                host, new ServingLimits(settings.get(Keys.CACHE_SLOTS), settings.get(Keys.CACHE_TIMEOUT))));
    }

    private ObjectStore open(ServiceContext context) throws IOException {
        return switch (store) {
            case "postgres" -> ObjectStore.postgres(settings.get(Keys.DATABASE), settings.get(Keys.CACHE_SLOTS));
            case "memory" -> ObjectStore.memory();
            default -> ObjectStore.files(folder(context), reserveBytes());
        };
    }

    /** The service stops when its disk is down to disk-reserve, and data that can be computed again must not cause that. */
    private long reserveBytes() {
        return settings.get(Keys.DISK_RESERVE) + (settings.get(Keys.CACHE_SLOTS) + 1) * limits.maxObjectBytes();
    }

    private Path folder(ServiceContext context) throws IOException {
        Optional<Path> chosen = settings.find(Keys.CACHE_FOLDER);
        if (chosen.isEmpty()) {
            return context.folder().subfolder(context.folder().paths().cache());
        }
        return Files.isDirectory(chosen.get()) ? chosen.get() : Files.createDirectories(chosen.get());
    }
}
