package dev.meshkeep.cache;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A write-once cache of derived data, shared by the workers of a mesh. One key must always mean the same bytes, so build
 * it from a name, a version and a hash of the inputs.
 *
 * <pre>{@code
 * cache.getOrCompute("terrain.v3." + inputHash, bakePool, () -> bake(inputs)).thenAccept(this::install);
 * }</pre>
 *
 * <p>Any thread may call, and every call returns at once. An unavailable store or a key that is not allowed is a miss
 * or a dropped put, never an exception. Futures complete on the cache's own threads, so do slow work elsewhere.
 * Cancelling a future stops its request.
 */
public final class SharedCache implements AutoCloseable {
    private final @Nullable CacheClient client;
    private final CacheSettings settings;
    private final CallLog log = new CallLog();
    private final Requests requests;

    private SharedCache(@Nullable CacheClient client, CacheSettings settings) {
        this.client = client;
        this.settings = settings;
        this.requests = new Requests(settings, log);
    }

    /**
     * Opens the cache that {@code cache.mode} names: by default the service at {@code meshkeep.url} if that is set, and
     * otherwise the folder {@code cache.folder}. It does not wait for the store.
     *
     * @param settings a worker's settings; only {@code cache.*}, {@code meshkeep.url} and {@code meshkeep.token} are read
     * @throws IllegalArgumentException if a setting is missing or wrong
     */
    public static SharedCache open(Map<String, String> settings) {
        CacheSettings checked = CacheSettings.from(settings);
        return new SharedCache(Clients.forMode(checked), checked);
    }

    /** Throws for a missing or wrong {@code cache.*} setting, as {@link #open} would, and opens nothing. */
    public static void check(Map<String, String> settings) {
        Clients.check(CacheSettings.from(settings));
    }

    /** Opens a cache on a client of your own, whatever {@code cache.mode} says. Closing the cache closes the client. */
    public static SharedCache using(CacheClient client, Map<String, String> settings) {
        return new SharedCache(client, CacheSettings.from(settings));
    }

    /** Whether this process has a cache at all. It stays true while the store is merely unreachable. */
    public boolean isAvailable() {
        return client != null && !requests.isClosed();
    }

    /** The stored bytes, checked against their checksum, or nothing. Be ready to compute them yourself. */
    public CompletableFuture<Optional<byte[]>> tryGet(String key) {
        long startNanos = System.nanoTime();
        CacheClient store = clientFor(key);
        if (store == null) {
            log.missedUncached();
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return Futures.map(requests.send(0, () -> store.get(key)), reply -> {
            Optional<byte[]> found = reply.value() == null ? Optional.empty() : reply.value();
            found.ifPresentOrElse(
                    bytes -> log.hit(key, bytes.length, startNanos), () -> log.miss(key, reply.failure(), startNanos));
            return found;
        });
    }

    /** Stores the bytes unless the key is stored already. Do not change them until the future completes. */
    public CompletableFuture<PutResult> put(String key, byte[] bytes) {
        long startNanos = System.nanoTime();
        CacheClient store = clientFor(key);
        if (store == null) {
            return CompletableFuture.completedFuture(PutResult.DROPPED);
        }
        Requests.Request<Boolean> upload = () -> {
            BadObjectException.checkSize(bytes.length, settings.limits().maxObjectBytes());
            return store.put(key, bytes);
        };
        return Futures.map(requests.send(bytes.length, upload), reply -> {
            Boolean written = reply.value();
            if (written == null) {
                log.dropped(key, reply.failure(), bytes.length, startNanos);
                return PutResult.DROPPED;
            }
            log.put(key, written, bytes.length, startNanos);
            return written ? PutResult.STORED : PutResult.ALREADY_STORED;
        });
    }

    /**
     * The stored bytes, or else those of the one worker that computes them. When many miss a key, one takes a lease and
     * computes while the others wait. If it dies or fails, one of them takes over. If the cache is down, each computes.
     *
     * <p>The future fails only if {@code compute} throws here or the executor refuses it. Cancelling ends the wait; a
     * computation that has begun runs on, and is stored for the others.
     *
     * @param executor where {@code compute} runs, if it has to: a pool, since the cache's own threads hand it over
     */
    public CompletableFuture<byte[]> getOrCompute(String key, Executor executor, Callable<byte[]> compute) {
        Computation computation = new Computation(executor, compute, new CompletableFuture<>());
        CacheClient store = clientFor(key);
        if (store == null) {
            computation.start(
                    bytes -> {
                        log.computedUncached();
                        return CompletableFuture.completedFuture(PutResult.DROPPED);
                    },
                    () -> {});
        } else {
            new SharedLookup(store, requests, log, settings, key, computation, bytes -> put(key, bytes)).start();
        }
        return computation.result();
    }

    /** The counts so far. */
    public CacheStats stats() {
        return log.stats();
    }

    /** Waits up to six seconds for requests under way, and then ends them. Later calls are misses. */
    @Override
    public void close() {
        requests.close();
        if (client != null) {
            client.close();
        }
    }

    /** Returns null if the key cannot be cached. A bad key is logged even while the cache is off. */
    private @Nullable CacheClient clientFor(String key) {
        try {
            var unused = new CacheKey(key);
            return client;
        } catch (IllegalArgumentException e) {
            log.error(String.valueOf(e.getMessage()));
            return null;
        }
    }
}
