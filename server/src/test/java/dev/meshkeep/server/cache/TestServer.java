package dev.meshkeep.server.cache;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.cache.http.Protocol;
import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.cache.store.HostCounters.Counter;
import dev.meshkeep.cache.store.ObjectStore;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.server.Server;

/** A cache on a real Jetty, and workers that use it. */
final class TestServer implements AutoCloseable {
    static final String TOKEN = "secret";
    static final int MAX_OBJECT_BYTES = 16 << 20;

    final CacheHost host;
    final AtomicInteger requests = new AtomicInteger();
    final int port;

    private final Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    private final List<SharedCache> workers = new CopyOnWriteArrayList<>();

    TestServer(ObjectStore store, ServingLimits limits) throws Exception {
        host = CacheHost.start(store, new CacheLimits(MAX_OBJECT_BYTES, 1L << 30, Duration.ZERO));
        jetty.setHandler(new CacheHandler(host, limits, (request, writes) -> {
            requests.incrementAndGet();
            if (!TOKEN.equals(request.getHeaders().get(Protocol.TOKEN_HEADER))) {
                throw new Refusal(401, "the token is wrong");
            }
        }));
        jetty.start();
        port = jetty.getURI().getPort();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    SharedCache worker(Map<String, String> overrides) {
        Map<String, String> settings = new HashMap<>(Map.of("meshkeep.url", url(), "meshkeep.token", TOKEN));
        settings.putAll(overrides);
        SharedCache worker = SharedCache.open(settings);
        workers.add(worker);
        return worker;
    }

    long count(Counter counter) {
        return host.counters().get(counter);
    }

    void stop() throws Exception {
        jetty.stop();
    }

    @Override
    public void close() throws Exception {
        workers.forEach(SharedCache::close);
        stop();
        host.close();
    }
}
