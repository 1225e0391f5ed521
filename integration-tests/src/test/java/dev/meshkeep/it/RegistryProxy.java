package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands before the real registry as a gateway would: it wants a login, and it can be made to fail. */
final class RegistryProxy implements AutoCloseable {
    static final String USER = "studio";
    static final String PASSWORD = "pässword";
    static final int HANG_UP = -1;

    private final String registry = Infrastructure.registry();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger failures = new AtomicInteger();
    private final HttpServer server;
    private volatile int failure;

    RegistryProxy() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer).setAuthenticator(new BasicAuthenticator("registry", UTF_8) {
            @Override
            public boolean checkCredentials(String user, String password) {
                return user.equals(USER) && password.equals(PASSWORD);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Answers every request with a page of this status, or hangs up. */
    void failWith(int status) {
        failure = status;
    }

    void heal() {
        failure = 0;
    }

    int failures() {
        return failures.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            int status = failure;
            if (status == 0) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(registry + exchange.getRequestURI()))
                        .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                        .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
                        .build();
                HttpResponse<byte[]> response = client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                        .join();
                status = response.statusCode();
                body = response.body();
            } else {
                failures.incrementAndGet();
                body = "<html>The gateway is being serviced</html>".getBytes(UTF_8);
            }
            if (status != HANG_UP) {
                exchange.sendResponseHeaders(status, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
