package dev.meshkeep.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheLimits;
import dev.meshkeep.cache.store.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A user's own client over a memory store, whose transfers a test can hold up or fail. */
final class ScriptedClient implements CacheClient {
    final AtomicInteger transfers = new AtomicInteger();
    final AtomicInteger interrupts = new AtomicInteger();
    final AtomicInteger leasesGranted = new AtomicInteger();
    final AtomicInteger leasesRefused = new AtomicInteger();
    volatile CountDownLatch gate = new CountDownLatch(0);
    volatile boolean failing;

    private final CacheClient store = new HostedClient(CacheHost.start(ObjectStore.memory(), CacheLimits.DEFAULT));

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        pass();
        return store.get(key);
    }

    @Override
    public boolean put(String key, byte[] bytes) throws IOException {
        pass();
        return store.put(key, bytes);
    }

    @Override
    public boolean lease(String key, String holder, Duration length) throws IOException {
        // Whatever was asked for, so that a loaded machine cannot make a lease run out.
        boolean granted = store.lease(key, holder, Duration.ofHours(1));
        (granted ? leasesGranted : leasesRefused).incrementAndGet();
        return granted;
    }

    @Override
    public void release(String key, String holder) throws IOException {
        store.release(key, holder);
    }

    @Override
    public void close() {
        store.close();
    }

    private void pass() throws IOException {
        transfers.incrementAndGet();
        if (failing) {
            throw new IllegalStateException("the store is down");
        }
        try {
            gate.await();
        } catch (InterruptedException e) {
            interrupts.incrementAndGet();
            throw new InterruptedIOException();
        }
    }
}
