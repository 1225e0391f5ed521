package dev.meshkeep.cache.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.transport.HttpCallException;
import dev.meshkeep.transport.HttpCaller;
import dev.meshkeep.transport.Retry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;

/** Sends requests with the token, within a timeout, and again while the server says that it is busy. */
public final class ServiceCalls {
    private static final int MAX_ERROR_BYTES = 65_536;
    private static final int QUOTED_ERROR_BYTES = 300;
    private static final Retry WHILE_BUSY = Retry.atRandom(Duration.ofMillis(250), Duration.ofSeconds(1));

    private final String url;
    private final String token;
    private final long maxBodyBytes;
    private final Duration timeout;
    private final HttpCaller http = HttpCaller.connectingWithin(Duration.ofSeconds(5));

    public ServiceCalls(String url, String token, long maxObjectBytes, Duration timeout) {
        this.url = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
        this.token = token;
        this.maxBodyBytes = maxObjectBytes;
        this.timeout = timeout;
        if (!token.matches("[!-~]+")) {
            throw new IllegalArgumentException("meshkeep.token must be printable ASCII without spaces");
        }
        try {
            var unused = to("/");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "meshkeep.url is '%s', which is not an address such as http://127.0.0.1:7080".formatted(url), e);
        }
    }

    public HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).header(Protocol.TOKEN_HEADER, token);
    }

    public HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException {
        long endNanos = System.nanoTime() + timeout.toNanos();
        try {
            HttpResponse<byte[]> response =
                    WHILE_BUSY.until(() -> sendOnce(request.build(), endNanos), answer -> !isBusy(answer));
            // The retries have no limit of their own: only an interrupt leaves a busy answer standing.
            if (isBusy(response)) throw interrupted();
            return response;
        } catch (HttpCallException e) {
            if (e.getCause() instanceof BadObjectException tooLarge) throw tooLarge;
            if (e.getCause() instanceof InterruptedException) throw interrupted();
            throw new IOException(
                    e.getCause() instanceof TimeoutException
                            ? "%s did not answer in %d ms".formatted(url, timeout.toMillis())
                            : "cannot reach %s: %s".formatted(url, e.getMessage()),
                    e);
        }
    }

    /** Only a server whose slots are all taken says when to come back. One whose store is down does not. */
    private static boolean isBusy(HttpResponse<?> response) {
        return response.statusCode() == 503
                && response.headers().firstValue("Retry-After").isPresent();
    }

    private HttpResponse<byte[]> sendOnce(HttpRequest request, long endNanos) {
        boolean isGet = request.method().equals("GET");
        return http.send(
                request,
                info -> new BoundedBody(info, isGet && info.statusCode() == 200 ? maxBodyBytes : MAX_ERROR_BYTES),
                Duration.ofNanos(endNanos - System.nanoTime()));
    }

    private InterruptedIOException interrupted() {
        return new InterruptedIOException("interrupted while waiting for " + url);
    }

    public void expect(HttpResponse<byte[]> response, int... statuses) throws IOException {
        if (Arrays.stream(statuses).noneMatch(status -> status == response.statusCode())) {
            throw new IOException(describe(response));
        }
    }

    public String describe(HttpResponse<byte[]> response) {
        byte[] body = response.body();
        String start = new String(body, 0, Math.min(body.length, QUOTED_ERROR_BYTES), UTF_8);
        String error = start.replaceFirst("^\\{\"ok\":false,\"error\":\"(.*)\"}$", "$1");
        return "%s answered HTTP %d: %s".formatted(url, response.statusCode(), error.replaceAll("[^ -~]", "?"));
    }
}
