package dev.meshkeep.ops.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
    private static final String MESH = """
            {"workers": [{"id": "w1", "capacity": 1.0}, {"id": "w2"}],
             "containers": [
              {"id": "c0", "center": [32, 0, 32], "size": [64, 64, 64], "hint": "x2", "owner": "w1", "utilization": 0.35},
              {"id": "c1", "center": [96, 0, 32], "size": [64, 64, 64], "owner": "w1", "utilization": 0.1},
              {"id": "c2", "center": [160, 0, 32], "size": [64, 64, 64], "owner": "gone", "utilization": 0.1},
              {"id": "c3", "center": [224, 0, 32], "size": [64, 64, 64], "owner": "w2", "utilization": 0.8}],
             "cohesion": [{"group": 7, "containers": ["c0", "c3"]}],
             "holds": [{"container": "c0", "seconds": 4}]}
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    private int run(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }

    private String file(String text) throws IOException {
        return Files.writeString(folder.resolve("mesh.json"), text).toString();
    }

    @Test
    void printsTheSettledLayoutAsJson() throws IOException {
        assertThat(run("plan", file(MESH), "--json")).isZero();
        JsonNode plan = Json.MAPPER.readTree(out.toString());
        assertThat(plan.get("assignment")).hasToString("{\"c0\":\"w1\",\"c1\":\"w2\",\"c2\":\"w2\",\"c3\":\"w1\"}");
        assertThat(plan.get("moves").findValuesAsText("from")).containsExactly("gone", "w2", "w1");
        assertThat(plan.at("/saturated/0/cause").asText()).isEqualTo("cohesion-group");
        assertThat(plan.at("/saturated/0/utilization").asDouble()).isEqualTo(1.5);
    }

    @Test
    void printsTablesForPeople() throws IOException {
        assertThat(run("plan", file(MESH))).isZero();
        assertThat(out.toString()).contains("LOAD AFTER", "orphan: gone is gone", "Saturated (cohesion-group)");
    }

    @Test
    void saysWhenAHoldKeepsADrainFromFinishing() throws IOException {
        assertThat(run("plan", file(MESH), "--drain=w1")).isZero();
        assertThat(out.toString()).contains("w1 cannot finish draining");
    }

    @Test
    void asksTheRunningMeshWhenThereIsNoFile() throws Exception {
        try (HttpServer server = HttpServer.builder(new Tokens(Map.of(Role.READ, List.of("secret"))))
                .routes(router -> router.get("/api/planner/snapshot", Role.READ, context -> context.result(MESH)))
                .start()) {
            Files.writeString(new DataFolder(folder).token(), "secret");
            assertThat(run(
                            "plan",
                            "--json",
                            "--url=" + server.url(),
                            "--data=" + folder,
                            "--add-workers=1",
                            "--drain=w2"))
                    .as("%s", err)
                    .isZero();
        }
        assertThat(Json.MAPPER.readTree(out.toString()).at("/assignment/c2").asText())
                .isEqualTo("new-1");
    }

    @Test
    void aMistakeTakesOneLine() throws IOException {
        assertThat(run("plan", file(MESH.replace("x2", "y2")))).isOne();
        assertThat(run("plan", file(MESH), "--drain", "w9")).isOne();
        assertThat(err.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("mesh.json, line 3", "bad hint \"y2\""),
                        line -> assertThat(line).contains("cannot drain w9"));
    }
}
