package dev.meshkeep.server.state;

import static dev.meshkeep.orchestrator.service.Stage.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.checkpoint.postgres.ProjectionWatch;
import dev.meshkeep.orchestrator.mesh.Puppet;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.orchestrator.service.Stage;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Everything here goes to a standby. */
class RoutesTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Map<String, Supplier<?>> CARDS = new ConcurrentHashMap<>();
    private static Stage stage;
    private static URI url;
    private static Puppet w1;
    private static Puppet w2;

    @BeforeAll
    static void start() {
        stage = new Stage();
        w1 = stage.join("w1");
        w2 = stage.join("w2");
        stage.orchestrator("leader");
        OrchestratorService standby = stage.orchestrator("standby");
        url = stage.own(HttpServer.builder(
                                new Tokens(Map.of(Role.ADMIN, List.of("ann admin"), Role.READ, List.of("read"))))
                        .routes(new StateRoutes(standby, CARDS, new RecentActions()))
                        .routes(new OrderRoutes(standby))
                        .routes(new MapRoutes(standby))
                        .start())
                .url();
        until(() -> get("/api/state").at("/workers/1/utilization").isNumber() && stage.owned(w2) > 0);
    }

    @AfterAll
    static void stop() throws Exception {
        stage.close();
    }

    private static HttpResponse<String> send(String token, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path)).header("X-Nebula-Token", token);
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static JsonNode get(String path) {
        try {
            return new ObjectMapper().readTree(send("read", path, null).body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void order(String path, String body) {
        assertThat(send("admin", path, body).body()).contains("\"ok\":true");
    }

    @Test
    void theStateHasTheShapeOfTheSpec() {
        JsonNode state = get("/api/state");
        assertThat(state.at("/workers/0").fieldNames())
                .toIterable()
                .contains(
                        "id",
                        "state",
                        "alive",
                        "heartbeatAgeSeconds",
                        "tickMs",
                        "utilization",
                        "oldestDirtySeconds",
                        "entities",
                        "containers");
        assertThat(state.at("/containers/5").fieldNames())
                .toIterable()
                .contains("id", "worker", "epoch", "state", "hint");
        assertThat(state.get("assignment").fieldNames()).toIterable().contains("moves", "saturated");
        assertThat(state.get("cohesion").fieldNames()).toIterable().contains("holds", "groups", "unsplittable");
        assertThat(state.get("scale").fieldNames())
                .toIterable()
                .contains("action", "peak", "mean", "reason", "blockedBy", "blockedCause", "blockedReason");
        assertThat(state.at("/orchestrator/leader").asText()).isEqualTo("leader");
        assertThat(get("/api/state?scope=elsewhere").get("containers")).isEmpty();
        assertThat(get("/api/scale").get("desiredWorkers").asInt()).isPositive();
        assertThat(get("/api/planner/snapshot").get("containers")).hasSize(6);
    }

    @Test
    void aStoreThatDoesNotAnswerOutranksAHaltedProjection() {
        CARDS.put("postgres", () -> new ProjectionWatch.Status("halted", 0, 0, "it has another world"));
        CARDS.put(
                "persistence",
                () -> new PersistenceCard.Facts("embedded", "rocksdb", false, null, "no verdict", 2, null));
        try {
            JsonNode health = get("/api/state").get("health");
            assertThat(health.get("level").asText()).isEqualTo("down");
            assertThat(health.findValuesAsText("text"))
                    .containsSubsequence(
                            "The store does not answer: no verdict", "PostgreSQL is halted: it has another world");
        } finally {
            CARDS.clear();
        }
    }

    @Test
    void theMapSendsItsLayoutOnlyToACallerThatLacksIt() {
        JsonNode first = get("/api/map?container=c2");
        assertThat(first.get("ids")).hasSize(6);
        assertThat(first.at("/selected/center/0").asInt()).isEqualTo(128);
        JsonNode next = get("/api/map?layout=" + first.get("layout").asText());
        assertThat(next.has("ids")).isFalse();
        assertThat(next.get("worker")).hasSize(6);
        assertThat(get("/api/map?scope=elsewhere&layout=" + first.get("layout").asText())
                        .get("ids"))
                .isEmpty();
    }

    @Test
    void ordersReachTheLeaderAndCanBeLifted() {
        order("/api/containers/hint", "{'containerId':'c0','hint':'x2, seam=0.5'}");
        assertThat(get("/api/state").at("/containers/0/hint").asText()).isEqualTo("x2,seam=0.5");
        order("/api/containers/hint", "{'containerId':'c0','hint':null}");
        assertThat(get("/api/state").at("/containers/0/hint").asText()).isEmpty();

        order("/api/workers/drain", "{'workerId':'w1'}");
        until(() -> stage.owned(w2) == 6);
        order("/api/workers/undrain", "{'workerId':'w1'}");
        order("/api/containers/pin", "{'containerId':'c3','workerId':'w1'}");
        until(() -> get("/api/state").at("/containers/3/worker").asText().equals(w1.id));
        order("/api/workers/cordon", "{'workerId':'w2'}");
        assertThat(get("/api/state").at("/workers/1/cordoned").asBoolean()).isTrue();
        assertThat(get("/api/events").findValuesAsText("text"))
                .contains("w2 was cordoned by ann", "c3 was pinned to w1 by ann", "The drain of w1 was lifted by ann");
    }

    @Test
    void aBadOrderIsRefusedWithItsCause() {
        refused("/api/containers/hint", "{'containerId':'c0','hint':'dedicatd'}", 400, "bad hint");
        refused("/api/containers/hint", "{'containerId':'c9','hint':'x2'}", 404, "no container c9");
        refused("/api/containers/pin", "{'containerId':'c0','worker':'w1'}", 400, "unknown field worker");
        refused("/api/workers/drain", "{'workerId':'w9'}", 404, "no live worker w9");
        refused("/api/workers/drain", "{'workerId':1}", 400, "must be a string");
        refused("/api/workers/drain", "{'workerId':", 400, "not JSON");
        refused("/api/workers/drain", "", 400, "JSON object");
        assertThat(send("read", "/api/workers/drain", "{'workerId':'w1'}").statusCode())
                .isEqualTo(403);
    }

    private static void refused(String path, String body, int status, String cause) {
        HttpResponse<String> answer = send("admin", path, body);
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.body()).contains(cause);
    }
}
