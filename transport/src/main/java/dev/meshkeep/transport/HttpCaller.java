package dev.meshkeep.transport;

import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes HTTP calls whose time limit covers the whole answer. Safe on any thread. */
public final class HttpCaller {
    private final Supplier<HttpClient> factory;
    private @Nullable HttpClient client;

    private HttpCaller(Supplier<HttpClient> factory) {
        this.factory = factory;
    }

    /** Connecting may take all of a call's time. */
    public static HttpCaller create() {
        return new HttpCaller(() -> builder().build());
    }

    public static HttpCaller connectingWithin(Duration limit) {
        return new HttpCaller(() -> builder().connectTimeout(limit).build());
    }

    public static HttpCaller over(HttpClient client) {
        return new HttpCaller(() -> client);
    }

    private static HttpClient.Builder builder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    }

    /**
     * The answer, whatever its status.
     *
     * @throws HttpCallException after hanging up. Its cause is a {@link TimeoutException} at the limit, and an {@link
     *     InterruptedException} on an interrupt, which stays set.
     */
    public <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> body, Duration limit) {
        // A request's own timeout ends with the headers, and a server may stop within the body.
        Future<HttpResponse<T>> response = client().sendAsync(request, body);
        try {
            return response.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new HttpCallException("no answer in %s ms".formatted(limit.toMillis()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HttpCallException("the wait was interrupted", e);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new HttpCallException(cause instanceof ConnectException ? "no connection" : cause.toString(), cause);
        } finally {
            response.cancel(true);
        }
    }

    /** Built by the first call, since loading the trust store would cost a game's thread a frame. */
    private synchronized HttpClient client() {
        if (client == null) client = factory.get();
        return client;
    }
}
