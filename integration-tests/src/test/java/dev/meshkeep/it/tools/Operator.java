package dev.meshkeep.it.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.it.Cli;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands on one mesh. */
record Operator(RealMesh mesh) {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    Cli run(Object... arguments) {
        return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--data", mesh.dataFolder()))
                .map(String::valueOf)
                .toArray(String[]::new));
    }

    String text(Object... arguments) {
        Cli run = run(arguments);
        assertThat(run.exit()).as(run.err() + run.out()).isZero();
        return run.out();
    }

    JsonNode json(Object... arguments) {
        try {
            return Json.MAPPER.readTree(text(
                    Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray()));
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }

    /** The one line with which a command fails. */
    String refusal(Object... arguments) {
        Cli run = run(arguments);
        assertThat(run.exit()).as(run.out()).isNotZero();
        assertThat(run.err()).hasLineCount(1);
        return run.err();
    }

    JsonNode field(String key, String name) {
        return json("get", key)
                .path("fields")
                .valueStream()
                .filter(field -> field.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .path("value");
    }

    List<String> keys(Object... listOrReplay) {
        return json(listOrReplay)
                .path("entities")
                .valueStream()
                .map(entity -> entity.at("/record/key").asText())
                .toList();
    }

    StoreClient store() {
        return StoreClient.of(mesh.url(), mesh.adminToken());
    }

    /** A time after all that has been saved, and before all that will be. */
    long mark() {
        store().count();
        long nowMs = System.currentTimeMillis() + 1;
        await().pollInterval(Duration.ofMillis(1)).until(() -> System.currentTimeMillis() > nowMs);
        return nowMs;
    }

    /** Stores records, which are given in JSON with single quotes. */
    void save(String... records) throws JsonProcessingException {
        JsonNode body = Json.MAPPER.readTree(("{'records':[" + String.join(",", records) + "]}").replace('\'', '"'));
        assertThat(new ServiceClient(mesh.url(), mesh.adminToken())
                        .post("/api/store/save", body)
                        .path("refused"))
                .isEmpty();
    }

    static List<String> query(String database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(database);
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (!statement.execute(sql)) return values;
            for (ResultSet rows = statement.getResultSet(); rows.next(); ) values.add(rows.getString(1));
            return values;
        }
    }
}
