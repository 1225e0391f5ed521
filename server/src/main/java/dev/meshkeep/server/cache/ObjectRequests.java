package dev.meshkeep.server.cache;

import dev.meshkeep.cache.http.Protocol;
import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.Checksum;
import dev.meshkeep.cache.store.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.BufferUtil;

/** The requests that read or write an object's bytes. Each is checked on the caller's thread, and done in a slot. */
final class ObjectRequests {
    private final CacheHost host;
    private final Slots slots;
    private final BodySender bodies;
    private final SmallObjects smallObjects;

    ObjectRequests(CacheHost host, Slots slots, BodySender bodies) {
        this.bodies = bodies;
        this.host = host;
        this.slots = slots;
        this.smallObjects = new SmallObjects(host);
    }

    void get(Exchange exchange, String key) {
        SmallObjects.Copy copy = smallObjects.current().find(key);
        if (copy != null) {
            host.countHit(copy.bytes().remaining());
            exchange.sendObject(copy.checksum(), copy.bytes().slice());
        } else {
            CacheKey checked = new CacheKey(key);
            slots.submit(exchange, () -> read(exchange, checked));
        }
    }

    private Runnable read(Exchange exchange, CacheKey key) throws IOException, Refusal {
        SmallObjects.Generation copies = smallObjects.current();
        try (StoredObject object = host.get(key)) {
            if (object == null) {
                throw miss(key);
            }
            if (object.size() > SmallObjects.MAX_OBJECT_BYTES) {
                bodies.send(exchange, object);
                return () -> exchange.response().write(true, BufferUtil.EMPTY_BUFFER, exchange.done());
            }
            ByteBuffer bytes = ByteBuffer.wrap(object.readChecked());
            SmallObjects.Copy copy = new SmallObjects.Copy(Exchange.headerOf(object.checksum()), bytes);
            copies.keep(key.text(), copy);
            return () -> exchange.sendObject(copy.checksum(), bytes.slice());
        } catch (BadObjectException e) {
            host.verify(key);
            throw miss(key);
        } catch (EOFException e) {
            host.verify(key);
            throw e;
        }
    }

    void put(Exchange exchange, CacheKey key) throws Refusal {
        String header = exchange.request().getHeaders().get(Protocol.CHECKSUM_HEADER);
        Checksum checksum;
        try {
            checksum = new Checksum(Objects.requireNonNullElse(header, ""));
            BadObjectException.checkSize(
                    exchange.request().getLength(), host.limits().maxObjectBytes());
        } catch (IllegalArgumentException e) {
            throw new Refusal(HttpStatus.BAD_REQUEST_400, Protocol.CHECKSUM_HEADER + ": " + e.getMessage());
        } catch (BadObjectException e) {
            throw Refusal.of(e);
        }
        slots.submit(exchange, () -> {
            boolean stored = host.put(key, checksum, Content.Source.asInputStream(exchange.request()));
            int status = stored ? HttpStatus.CREATED_201 : HttpStatus.OK_200;
            return () -> exchange.sendJson(status, "{\"ok\":true,\"stored\":" + stored + "}");
        });
    }

    void verify(Exchange exchange, CacheKey key) {
        slots.submit(exchange, () -> {
            boolean sound = host.verify(key) != null;
            return () -> exchange.sendJson(HttpStatus.OK_200, "{\"ok\":true,\"sound\":" + sound + "}");
        });
    }

    private static Refusal miss(CacheKey key) {
        return new Refusal(HttpStatus.NOT_FOUND_404, key + " is not in the cache");
    }
}
