package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.cache.store.ObjectStore;
import dev.meshkeep.server.cache.CacheRoutes;
import dev.meshkeep.server.cache.ServingLimits;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The process that serves the cache and both SQL baselines. It prints their two ports once it listens. */
final class ReadServer {
    static final String FOLDER = "CACHE_FOLDER";
    static final String TOKEN = "CACHE_TOKEN";
    static final String SQLITE_URL = "SQLITE_URL";
    static final String POSTGRES_URL = "POSTGRES_URL";

    private ReadServer() {}

    public static void main(String[] arguments) {
        CacheHost host = CacheHost.start(ObjectStore.files(Path.of(System.getenv(FOLDER))), CacheLimits.DEFAULT);
        Tokens tokens = new Tokens(Map.of(Role.WORKER, List.of(System.getenv(TOKEN))));
        HttpServer cache = HttpServer.builder(tokens)
                .routes(new CacheRoutes(host, ServingLimits.DEFAULT))
                .start();
        HttpServer blobs = HttpServer.builder(tokens)
                .routes(router -> {
                    try {
                        router.addDirect(new BlobHandler("/sqlite/", System.getenv(SQLITE_URL), router));
                        router.addDirect(new BlobHandler("/postgres/", System.getenv(POSTGRES_URL), router));
                    } catch (SQLException e) {
                        throw new IllegalStateException("cannot open a baseline's database", e);
                    }
                })
                .start();
        System.out.println(cache.url().getPort() + " " + blobs.url().getPort());
    }
}
