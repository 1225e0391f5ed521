package dev.meshkeep.cache;

import dev.meshkeep.cache.http.Protocol;
import dev.meshkeep.cache.http.ServiceCalls;
import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.Checksum;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The blocking client of a service's cache. A game uses it through {@link dev.meshkeep.cache.SharedCache}. */
public final class RemoteCache implements CacheClient {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteCache.class);

    private final ServiceCalls calls;

    /** Throws an {@link IllegalArgumentException} for an address or token that could never work. */
    public RemoteCache(String url, String token, long maxObjectBytes, Duration timeout) {
        this.calls = new ServiceCalls(url, token, maxObjectBytes, timeout);
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        HttpResponse<byte[]> response = calls.send(calls.to(Protocol.OBJECTS + new CacheKey(key)));
        if (response.statusCode() == 404) {
            return Optional.empty();
        }
        calls.expect(response, 200);
        String announced = response.headers()
                .firstValue(Protocol.CHECKSUM_HEADER)
                .orElseThrow(() -> new IOException(response.uri() + " did not answer as a cache does"));
        if (Checksum.of(response.body()).hex().equalsIgnoreCase(announced)) {
            return Optional.of(response.body());
        }
        LOG.warn("cache: {} fails its checksum; asking the service to check its copy", key);
        post(Protocol.VERIFY, key, "");
        return Optional.empty();
    }

    @Override
    public boolean put(String key, byte[] bytes) throws IOException {
        // BodyPublishers.ofByteArray would copy the whole object first.
        var body = BodyPublishers.fromPublisher(
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes)), bytes.length);
        HttpRequest.Builder request = calls.to(Protocol.OBJECTS + new CacheKey(key))
                .header(Protocol.CHECKSUM_HEADER, Checksum.of(bytes).hex())
                .header("Content-Type", "application/octet-stream")
                .PUT(body);
        HttpResponse<byte[]> response = calls.send(request);
        if (response.statusCode() == 413) {
            throw new BadObjectException(BadObjectException.Fault.TOO_LARGE, calls.describe(response));
        }
        calls.expect(response, 200, 201);
        return response.statusCode() == 201;
    }

    @Override
    public boolean lease(String key, String holder, Duration length) throws IOException {
        return post(Protocol.LEASE, key, holderParameter(holder) + "&millis=" + length.toMillis()) != 409;
    }

    @Override
    public void release(String key, String holder) throws IOException {
        post(Protocol.RELEASE, key, holderParameter(holder));
    }

    private static String holderParameter(String holder) {
        return "&holder=" + URLEncoder.encode(holder, StandardCharsets.UTF_8);
    }

    /** A server that has only GET and PUT answers these with 404 or 405, and then everyone who misses computes. */
    private int post(String path, String key, String more) throws IOException {
        HttpResponse<byte[]> response =
                calls.send(calls.to(path + "?key=" + new CacheKey(key) + more).POST(BodyPublishers.noBody()));
        calls.expect(response, 200, 404, 405, 409);
        return response.statusCode();
    }
}
