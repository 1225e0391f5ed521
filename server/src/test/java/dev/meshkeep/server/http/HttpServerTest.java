package dev.meshkeep.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpServerTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Tokens TOKENS = new Tokens(
            Map.of(Role.READ, List.of("reader"), Role.WORKER, List.of("worker"), Role.ADMIN, List.of("old", "new")));
    private static final List<AuditEntry> AUDITED = new CopyOnWriteArrayList<>();
    private static final List<String> AWAITED = new CopyOnWriteArrayList<>();
    private static final HttpServer SERVER = HttpServer.builder(TOKENS)
            .audit(AUDITED::add)
            .readiness(() -> AWAITED)
            .routes(router -> {
                router.post("/read", Role.READ, request -> request.result("" + request.bodyAsBytes().length));
                router.post("/work", Role.WORKER, request -> request.bodyAsClass(JsonNode.class));
                router.post("/clear", Role.ADMIN, request -> AuditEntry.describe(request, "3 records"));
                router.get("/bug", Role.READ, request -> {
                    throw new IllegalStateException("password=hunter2");
                });
                router.get("/slow", Role.READ, request -> {
                    throw new TimeoutException("the store is behind");
                });
                router.answer(TimeoutException.class, HttpStatus.SERVICE_UNAVAILABLE);
            })
            .start();

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @ParameterizedTest
    @CsvSource({"1000, 10", "1000000, 100000"})
    void uploadsThatNeverFinishHoldUpNeitherProbesNorOtherRequests(int length, int sent) throws Exception {
        List<Socket> uploads = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) {
                uploads.add(new Socket(SERVER.url().getHost(), SERVER.url().getPort()));
                String head = "POST /read HTTP/1.1\r\nHost: x\r\nX-Nebula-Token: reader\r\nContent-Length: " + length;
                uploads.get(i).getOutputStream().write((head + "\r\n\r\n" + "x".repeat(sent)).getBytes(UTF_8));
            }
            Duration soon = Duration.ofSeconds(10);

            assertThat(send(HttpRequest.newBuilder(SERVER.url().resolve("/healthz"))
                                    .timeout(soon))
                            .statusCode())
                    .isEqualTo(200);
            assertThat(send(post("/read", "{}")
                                    .header("X-Nebula-Token", "reader")
                                    .timeout(soon))
                            .body())
                    .isEqualTo("2");
        } finally {
            for (Socket upload : uploads) upload.close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "reader, /read, 200", "reader, /work, 403", "reader, /clear, 403", "worker, /work/, 200", "worker, /clear, 403",
        "old, /clear, 200", "new, /clear, 200", "new, /read, 200", "NEW, /read, 401", "ne, /read, 401"
    })
    void aTokenOpensTheRoutesOfItsRole(String token, String path, int status) throws Exception {
        assertThat(send(post(path, "{}").header("X-Nebula-Token", token)).statusCode())
                .isEqualTo(status);
        assertThat(send(post(path, "{}").header("Authorization", "Bearer " + token))
                        .statusCode())
                .isEqualTo(status);
    }

    @Test
    void everyErrorHasOneShape() throws Exception {
        assertError(post("/read", ""), 401, "X-Nebula-Token");
        assertError(admin(post("/work", "{\"a\":")), 400, "JSON");
        assertError(admin(request("/nowhere")), 404, "/nowhere");
        assertError(admin(request("/work")), 405, "Not Allowed");
        assertError(admin(request("/slow")), 503, "the store is behind");
        assertError(admin(request("/" + "a".repeat(20_000))), 414, "");
        assertThat(assertError(admin(request("/bug")), 500, "log")).doesNotContain("hunter2");
    }

    @Test
    void aBodyOverTheLimitIsRefusedWhetherOrNotItsLengthIsDeclared() throws Exception {
        byte[] over = new byte[HttpServer.MAX_BODY_BYTES + 1];
        assertThat(send(admin(post("/read", "x".repeat(HttpServer.MAX_BODY_BYTES))))
                        .body())
                .isEqualTo("8388608");
        assertError(admin(request("/read").POST(BodyPublishers.ofByteArray(over))), 413, "");
        assertError(
                admin(request("/read").POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(over)))),
                413,
                "");
    }

    @Test
    void probesNeedNoTokenAndNameWhatIsAwaited() throws Exception {
        AWAITED.add("the store");
        assertThat(send(request("/healthz")).statusCode()).isEqualTo(200);
        assertError(request("/readyz"), 503, "the store");
        AWAITED.clear();
        assertThat(send(request("/readyz")).statusCode()).isEqualTo(200);
    }

    @Test
    void adminActionsAndRefusedAttemptsAreAudited() throws Exception {
        AUDITED.clear();
        send(admin(post("/read", "")));
        send(admin(post("/clear?scope=a", "")));
        send(post("/clear", "").header("X-Nebula-Token", "worker"));
        assertThat(AUDITED)
                .extracting(AuditEntry::caller, AuditEntry::action, AuditEntry::detail, AuditEntry::status)
                .containsExactly(
                        tuple("admin#2", "POST /clear?scope=a", "3 records", 200),
                        tuple("worker#1", "POST /clear", "", 403));
    }

    @Test
    void aPortInUseIsNamed() {
        int port = SERVER.url().getPort();
        assertThatThrownBy(() ->
                        HttpServer.builder(TOKENS).listen("127.0.0.1", port).start())
                .hasMessageContainingAll("port " + port, "already in use");
    }

    private static String assertError(HttpRequest.Builder request, int status, String text) throws Exception {
        HttpResponse<String> answer = send(request);
        assertThat(answer.statusCode()).isEqualTo(status);
        JsonNode body = new ObjectMapper().readTree(answer.body());
        assertThat(body.get("ok").asBoolean(true)).isFalse();
        assertThat(body.get("error").asText()).isNotEmpty().contains(text);
        return answer.body();
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(SERVER.url() + path));
    }

    private static HttpRequest.Builder post(String path, String body) {
        return request(path).POST(BodyPublishers.ofString(body));
    }

    private static HttpRequest.Builder admin(HttpRequest.Builder request) {
        return request.header("X-Nebula-Token", "new");
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
