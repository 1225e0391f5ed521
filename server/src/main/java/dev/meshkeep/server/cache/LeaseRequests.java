package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheKey;
import java.time.Duration;
import org.eclipse.jetty.http.HttpStatus;

/** The requests about leases. They have slots of their own, so that no renewal waits behind an upload. */
final class LeaseRequests {
    private static final String OK = "{\"ok\":true}";

    private final CacheHost host;
    private final Slots slots;

    LeaseRequests(CacheHost host, Slots slots) {
        this.host = host;
        this.slots = slots;
    }

    void take(Exchange exchange, CacheKey key, String holder, String millis) {
        checkHolder(holder);
        long lengthMillis = millis.matches("[0-9]{1,9}") ? Long.parseLong(millis) : 0;
        if (lengthMillis < 1 || lengthMillis > CacheHost.MAX_LEASE.toMillis()) {
            throw new IllegalArgumentException("millis must be from 1 to " + CacheHost.MAX_LEASE.toMillis());
        }
        slots.submit(exchange, () -> {
            if (!host.lease(key, holder, Duration.ofMillis(lengthMillis))) {
                throw new Refusal(HttpStatus.CONFLICT_409, "another worker is computing " + key);
            }
            return () -> exchange.sendJson(HttpStatus.OK_200, OK);
        });
    }

    void release(Exchange exchange, CacheKey key, String holder) {
        checkHolder(holder);
        slots.submit(exchange, () -> {
            host.release(key, holder);
            return () -> exchange.sendJson(HttpStatus.OK_200, OK);
        });
    }

    private static void checkHolder(String holder) {
        if (!holder.matches("[!-~]{1,100}")) {
            throw new IllegalArgumentException("holder must be 1 to 100 printable ASCII characters, without spaces");
        }
    }
}
