package dev.meshkeep.worker.internal.game;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.WorkerCache;
import dev.meshkeep.worker.link.Network;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Brings the shared cache's results to the game's thread. */
public final class PolledCache implements WorkerCache {
    private final SharedCache cache;
    private final Callbacks callbacks;
    private final Network network;

    public PolledCache(SharedCache cache, Callbacks callbacks, Network network) {
        this.cache = cache;
        this.callbacks = callbacks;
        this.network = network;
    }

    @Override
    public Pending<Optional<byte[]>> tryGet(String key) {
        return polled(key, cache.tryGet(key));
    }

    @Override
    public Pending<PutResult> put(String key, byte[] bytes) {
        return polled(key, cache.put(key, bytes));
    }

    @Override
    public Pending<byte[]> getOrCompute(String key, Executor executor, Callable<byte[]> compute) {
        return polled(key, cache.getOrCompute(key, executor, compute));
    }

    @Override
    public SharedCache shared() {
        return cache;
    }

    private <T> Pending<T> polled(String key, CompletableFuture<T> future) {
        return Promise.following(
                callbacks, "the cache's call for " + key, future, network, failure -> MeshException.Kind.FAILED);
    }
}
