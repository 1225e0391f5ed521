package dev.meshkeep.cache;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One call of {@link SharedCache#getOrCompute}: look, take the lease or wait, compute, store, release. It holds no
 * thread while it waits.
 */
final class SharedLookup {
    private static final long FIRST_POLL_MILLIS = 25;
    private static final long LONGEST_POLL_MILLIS = 500;

    /** What one look at the store found: the bytes, or else whether the lease is ours. */
    private record Look(Optional<byte[]> stored, boolean leased) {}

    private final CacheClient client;
    private final Requests requests;
    private final CallLog log;
    private final String key;
    private final Computation computation;
    private final Function<byte[], CompletableFuture<?>> put;
    private final Lease lease;
    private final long startNanos = System.nanoTime();
    private final long maxWaitNanos;

    SharedLookup(
            CacheClient client,
            Requests requests,
            CallLog log,
            CacheSettings settings,
            String key,
            Computation computation,
            Function<byte[], CompletableFuture<?>> put) {
        this.client = client;
        this.requests = requests;
        this.log = log;
        this.key = key;
        this.computation = computation;
        this.put = put;
        this.lease = new Lease(client, requests, key, settings.lease());
        this.maxWaitNanos = settings.maxWait().toNanos();
    }

    void start() {
        poll(FIRST_POLL_MILLIS);
    }

    private void poll(long pauseMillis) {
        if (computation.result().isDone()) {
            return;
        }
        CompletableFuture<Reply<Look>> request = requests.send(0, this::look);
        Futures.whenDone(computation.result(), () -> request.cancel(true));
        var unused = request.whenComplete((reply, cancelled) -> {
            if (cancelled != null) {
                lease.release();
            } else {
                act(reply, pauseMillis);
            }
        });
    }

    private Look look() throws IOException {
        Optional<byte[]> stored = client.get(key);
        if (stored.isPresent() || !lease.tryTake()) {
            return new Look(stored, false);
        }
        // The last holder may have stored its bytes and let go between those two requests.
        return new Look(client.get(key), true);
    }

    private void act(Reply<Look> reply, long pauseMillis) {
        Look look = reply.value();
        if (look != null && look.stored.isPresent()) {
            lease.release();
            log.hit(key, look.stored.get().length, startNanos);
            computation.result().complete(look.stored.get());
        } else if (look == null || look.leased || System.nanoTime() - startNanos > maxWaitNanos) {
            computation.start(this::store, lease::release);
        } else {
            Futures.after(pauseMillis, () -> poll(Math.min(pauseMillis * 3 / 2, LONGEST_POLL_MILLIS)));
        }
    }

    private CompletableFuture<?> store(byte[] bytes) {
        log.computed(key, bytes.length, startNanos);
        // The caller has the bytes before the upload ends, and is free to change them.
        return put.apply(bytes.clone());
    }
}
