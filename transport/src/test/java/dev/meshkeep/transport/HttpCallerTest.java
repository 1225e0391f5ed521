package dev.meshkeep.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpCallerTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getLocalPort()))
            .build();

    HttpCallerTest() throws IOException {
        server.setSoTimeout((int) PATIENCE.toMillis());
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    private HttpResponse<String> call(Duration limit) {
        return HttpCaller.create().send(request, HttpResponse.BodyHandlers.ofString(), limit);
    }

    @Test
    void itHangsUpOnAServerThatStopsWithinTheBody() throws IOException {
        CompletableFuture<?> call = CompletableFuture.supplyAsync(() -> call(Duration.ofSeconds(2)));
        try (Socket socket = server.accept()) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf".getBytes(US_ASCII));
            assertThat(socket.getInputStream().readAllBytes())
                    .asString(US_ASCII)
                    .startsWith("GET /");
        }
        assertThatThrownBy(call::join)
                .cause()
                .hasMessage("no answer in 2000 ms")
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aServerThatIsGoneIsToldInPlainWords() throws IOException {
        server.close();
        assertThatThrownBy(() -> call(PATIENCE))
                .isInstanceOf(HttpCallException.class)
                .hasMessage("no connection");
    }

    @Test
    void anInterruptEndsTheCallAndStaysSet() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> call(PATIENCE)).hasCauseInstanceOf(InterruptedException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
