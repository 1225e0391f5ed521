package dev.meshkeep.cache;

import java.io.IOException;
import java.time.Duration;
import java.util.UUID;

/** One caller's right to compute a key. Once taken, it renews itself until it is released or the cache is closed. */
final class Lease {
    private final CacheClient client;
    private final Requests requests;
    private final String key;
    private final Duration length;
    private final String holder = UUID.randomUUID().toString();

    private boolean held;
    private boolean released;

    Lease(CacheClient client, Requests requests, String key, Duration length) {
        this.client = client;
        this.requests = requests;
        this.key = key;
        this.length = length;
    }

    /** Asks the store, on the calling thread. */
    boolean tryTake() throws IOException {
        if (!client.lease(key, holder, length)) {
            return false;
        }
        synchronized (this) {
            // The request may have outlived its timeout, and with it the caller's interest.
            held = !released;
        }
        renewLater();
        return true;
    }

    synchronized void release() {
        released = true;
        if (held) {
            held = false;
            var unused = requests.sendUrgently(() -> {
                client.release(key, holder);
                return true;
            });
        }
    }

    private void renewLater() {
        Futures.after(length.toMillis() / 4, this::renew);
    }

    private synchronized void renew() {
        if (held && !requests.isClosed()) {
            Futures.whenDone(requests.sendUrgently(() -> client.lease(key, holder, length)), this::renewLater);
        }
    }
}
