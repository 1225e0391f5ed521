package dev.meshkeep.cache.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.cache.store.BadObjectException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends requests with the token, within a timeout, and again while the server says that it is busy. */
public final class ServiceCalls {
    private static final int MAX_ERROR_BYTES = 65_536;
    private static final int QUOTED_ERROR_BYTES = 300;

    private final String url;
    private final String token;
    private final long maxBodyBytes;
    private final Duration timeout;
    private @Nullable HttpClient http;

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

    /** Built by the first request, since loading the trust store would cost the thread that opens the cache a frame. */
    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(Duration.ofSeconds(5))
                    .build();
        }
        return http;
    }

    public HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).header(Protocol.TOKEN_HEADER, token);
    }

    public HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException {
        long endNanos = System.nanoTime() + timeout.toNanos();
        try {
            while (true) {
                HttpResponse<byte[]> response = sendOnce(request.build(), endNanos);
                // Only a server whose slots are all taken says when to come back. One whose store is down does not.
                if (response.statusCode() != 503
                        || response.headers().firstValue("Retry-After").isEmpty()) {
                    return response;
                }
                Thread.sleep(ThreadLocalRandom.current().nextLong(250, 1_000));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for " + url);
        }
    }

    private HttpResponse<byte[]> sendOnce(HttpRequest request, long endNanos) throws IOException, InterruptedException {
        // HttpRequest's own timeout would stop counting at the end of the headers.
        CompletableFuture<HttpResponse<byte[]>> response = http().sendAsync(
                        request,
                        info -> new BoundedBody(
                                info,
                                info.statusCode() == 200 && request.method().equals("GET")
                                        ? maxBodyBytes
                                        : MAX_ERROR_BYTES));
        try {
            return response.get(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IOException("%s did not answer in %d ms".formatted(url, timeout.toMillis()), e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof BadObjectException tooLarge) {
                throw tooLarge;
            }
            Object cause = e.getCause() instanceof ConnectException ? "no connection" : e.getCause();
            throw new IOException("cannot reach %s: %s".formatted(url, cause), e);
        } finally {
            response.cancel(true);
        }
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
