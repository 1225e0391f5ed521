package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Serves a cache to workers, and its statistics, eviction and clearing to operators. */
public final class CacheRoutes implements Routes {
    private final CacheHost host;
    private final ServingLimits limits;

    public CacheRoutes(CacheHost host, ServingLimits limits) {
        this.host = host;
        this.limits = limits;
    }

    @Override
    public void addTo(Router router) {
        router.addDirect(new CacheHandler(host, limits, (request, writes) -> {
            try {
                router.authorize(request, writes ? Role.WORKER : Role.READ);
            } catch (HttpResponseException refused) {
                throw new Refusal(refused.getStatus(), String.valueOf(refused.getMessage()));
            }
        }));
        router.get(
                "/api/cache/stats",
                Role.READ,
                onStore(request -> request.json(CacheReport.of(host, host.countUsage()))));
        router.post("/api/cache/evict", Role.ADMIN, onStore(this::evict));
        router.post("/api/cache/clear", Role.ADMIN, onStore(request -> {
            host.clear();
            request.json(Map.of("ok", true));
        }));
    }

    private void evict(Context request) throws IOException {
        CacheKey key;
        try {
            key = new CacheKey(Objects.requireNonNullElse(request.queryParam("key"), ""));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(String.valueOf(e.getMessage()));
        }
        request.json(Map.of("ok", true, "evicted", host.evict(key)));
    }

    private static Handler onStore(Handler handler) {
        return request -> {
            try {
                handler.handle(request);
            } catch (IOException e) {
                throw HttpError.unavailable("the cache's store failed: " + e.getMessage());
            }
        };
    }
}
