package dev.meshkeep.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SignInTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** What the passing of time would do. */
    private final List<Runnable> expiries = new CopyOnWriteArrayList<>();

    private final Tokens tokens = new Tokens(Map.of(Role.ADMIN, List.of("admin")));
    private final SignIn signIn =
            new SignIn(tokens, Duration.ofHours(1), Duration.ofDays(1), (delay, action) -> expiries.add(action));
    private final HttpServer server = HttpServer.builder(tokens)
            .routes(signIn)
            .routes(new DashboardFiles())
            .start();

    @AfterEach
    void stop() {
        server.close();
    }

    private HttpResponse<String> send(String method, String path, String header, String value) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .header(header, value)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    private HttpResponse<String> redeem(String link) {
        return send("POST", "/api/session", "X-Meshkeep-Code", link.replace("/#code=", ""));
    }

    private int statusWith(String token, String method, String path) {
        return send(method, path, "X-Nebula-Token", token).statusCode();
    }

    @Test
    void ofManyWhoOpenOneLinkAtOnceOneGetsIn() {
        String link = signIn.newLink("tester");
        assertThat(IntStream.range(0, 16).parallel().filter(i -> redeem(link).statusCode() == 200))
                .hasSize(1);
    }

    @Test
    void linksAndSessionsExpireAndASessionCannotRenewItself() {
        String unused = signIn.newLink("tester");
        String token = redeem(signIn.newLink("tester")).body().replaceAll(".*:\"|\"}", "");
        assertThat(statusWith(token, "GET", "/api/session")).isEqualTo(200);
        assertThat(statusWith(token, "POST", "/api/session/link")).isEqualTo(403);
        expiries.forEach(Runnable::run);
        assertThat(statusWith(token, "GET", "/api/session")).isEqualTo(401);
        assertThat(redeem(unused).statusCode()).isEqualTo(401);
    }

    @Test
    void signingOutLeavesAConfiguredTokenAlone() {
        assertThat(statusWith("admin", "POST", "/api/session/end")).isEqualTo(200);
        assertThat(statusWith("admin", "POST", "/api/session/link")).isEqualTo(200);
    }

    @Test
    void onlyTheDashboardsOwnFilesAreServed() {
        assertThat(send("GET", "/", "Accept", "*/*").headers().firstValue("Content-Security-Policy"))
                .get()
                .asString()
                .startsWith("default-src 'none'");
        assertThat(statusWith("none", "GET", "/ui/map/world.js")).isEqualTo(200);
        assertThat(statusWith("none", "GET", "/ui/SignIn.class")).isEqualTo(404);
        assertThat(statusWith("none", "GET", "/ui/absent.js")).isEqualTo(404);
    }
}
