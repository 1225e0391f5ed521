package dev.meshkeep.server.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.cache.http.Protocol;
import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheKey;
import java.net.URLDecoder;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;

/**
 * Serves what workers ask of a cache, and declines every other path. It never blocks the server's threads: whatever
 * touches the store runs on its own.
 */
public final class CacheHandler extends Handler.Abstract.NonBlocking {
    /** Decides who may use the cache. It must not block. */
    public interface Guard {
        void admit(Request request, boolean writes) throws Refusal;
    }

    private static final int LEASE_SLOTS = 2;

    private final Guard guard;
    private final ServingLimits limits;
    private final Slots objectSlots;
    private final Slots leaseSlots;
    private final BodySender bodies = new BodySender();
    private final ObjectRequests objects;
    private final LeaseRequests leases;

    /** The host stays the caller's to close, after the server has stopped. */
    public CacheHandler(CacheHost host, ServingLimits limits, Guard guard) {
        this.guard = guard;
        this.limits = limits;
        this.objectSlots = new Slots("serve", limits, host.counters());
        this.leaseSlots = new Slots("serve-lease", new ServingLimits(LEASE_SLOTS, limits.timeout()), host.counters());
        this.objects = new ObjectRequests(host, objectSlots, bodies);
        this.leases = new LeaseRequests(host, leaseSlots);
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) {
        // The path as it was sent: Jetty's decoded one drops ";x" and resolves "..", and so would turn a bad key into
        // some other, good one.
        String sent = request.getHttpURI().getPath();
        String path = sent.endsWith("/") ? sent.substring(0, sent.length() - 1) : sent;
        Exchange exchange = new Exchange(request, response, done);
        try {
            if (sent.startsWith(Protocol.OBJECTS)) {
                String key = path.substring(Math.min(path.length(), Protocol.OBJECTS.length()));
                serveObject(exchange, key.indexOf('%') < 0 ? key : URLDecoder.decode(key, UTF_8));
            } else if (path.equals(Protocol.LEASE) || path.equals(Protocol.RELEASE) || path.equals(Protocol.VERIFY)) {
                serveAction(exchange, path);
            } else {
                return false;
            }
        } catch (Refusal refusal) {
            exchange.refuse(refusal, limits.timeout());
        } catch (IllegalArgumentException e) {
            exchange.refuse(new Refusal(HttpStatus.BAD_REQUEST_400, String.valueOf(e.getMessage())), limits.timeout());
        }
        return true;
    }

    private void serveObject(Exchange exchange, String key) throws Refusal {
        String method = exchange.request().getMethod();
        guard.admit(exchange.request(), method.equals("PUT"));
        switch (method) {
            case "GET" -> objects.get(exchange, key);
            case "PUT" -> objects.put(exchange, new CacheKey(key));
            default -> throw onlyAllows(exchange, "GET, PUT");
        }
    }

    private void serveAction(Exchange exchange, String path) throws Refusal {
        // A report of damage is only a hint, so whoever may read may make one.
        guard.admit(exchange.request(), !path.equals(Protocol.VERIFY));
        if (!exchange.request().getMethod().equals("POST")) {
            throw onlyAllows(exchange, "POST");
        }
        Fields query = Request.extractQueryParameters(exchange.request());
        CacheKey key = new CacheKey(value(query, "key"));
        switch (path) {
            case Protocol.LEASE -> leases.take(exchange, key, value(query, "holder"), value(query, "millis"));
            case Protocol.RELEASE -> leases.release(exchange, key, value(query, "holder"));
            default -> objects.verify(exchange, key);
        }
    }

    private static String value(Fields query, String name) {
        return Objects.requireNonNullElse(query.getValue(name), "");
    }

    private static Refusal onlyAllows(Exchange exchange, String methods) {
        exchange.response().getHeaders().put(HttpHeader.ALLOW, methods);
        return new Refusal(HttpStatus.METHOD_NOT_ALLOWED_405, "this path takes only " + methods);
    }

    @Override
    protected void doStop() throws Exception {
        objectSlots.stop();
        leaseSlots.stop();
        bodies.close();
        super.doStop();
    }
}
