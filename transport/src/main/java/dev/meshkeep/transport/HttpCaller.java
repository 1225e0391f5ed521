package dev.meshkeep.transport;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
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
        return await(client().sendAsync(request, body), limit);
    }

    /**
     * Opens a WebSocket that ignores what it is sent. It fails as {@link #send} does, and on a refusal too.
     *
     * @param onEnd runs on another thread, when the far end closes it or it breaks
     */
    public WebSocket openSocket(URI url, String bearerToken, Duration limit, Runnable onEnd) {
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
                onEnd.run();
                return null;
            }

            @Override
            public void onError(WebSocket socket, Throwable error) {
                onEnd.run();
            }
        };
        WebSocket.Builder socket = client().newWebSocketBuilder()
                .header("Authorization", "Bearer " + bearerToken)
                .connectTimeout(limit);
        // Its own timeout comes first, as giving up from outside would leave a late socket open.
        return await(socket.buildAsync(url, listener), limit.multipliedBy(2));
    }

    private static <T> T await(Future<T> response, Duration limit) {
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
