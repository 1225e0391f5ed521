package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Needs {@code -Dpython}, an interpreter that has confluent-kafka and its Avro support. */
@Tag("release")
class ConfluentClientTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final EntityType<Piece> PLAYER = Piece.declare(EntityType.byKey("player", () -> Piece.carrying(0)));

    @RegisterExtension
    final RealMesh mesh = Infrastructure.mesh().with("schema-registry.url", Infrastructure::registry);

    @Test
    void weAcceptWhatItEncodesAndItDecodesEveryTopic() throws IOException {
        MeshConfig config = mesh.config();
        String properties = mesh.dataFolder().resolve("client.properties").toString();
        StoreClient store = StoreClient.of(mesh.url(), mesh.adminToken());

        confluent(properties, "write", "crate:1", "oak");
        Entity theirs = store.get("crate:1").orElseThrow().record().getEntity();
        assertThat(theirs.getName()).isEqualTo("oak");
        assertThat(theirs.getMotion().getX()).isEqualTo(1.5f);

        Worker worker = Worker.builder(config).id("w1").types(PLAYER).join(PATIENCE);
        Piece piece = Piece.carrying(7);
        awaitDone(worker, worker.claim(PLAYER, "ours", () -> piece));
        awaitDone(worker, worker.flush());
        byte[] state = StateBlob.bytesOf(
                store.get("ours").orElseThrow().record().getEntity().getState());
        // The service trims the requests that it has judged, so this last one is left for it.
        mesh.stop();
        piece.item++;
        worker.shutdown(Duration.ofSeconds(2));

        JsonNode topics = Json.MAPPER.readTree(confluent(properties, "read"));
        assertThat(topics).hasSize(Wire.subjects(config.topics()).size()).noneMatch(JsonNode::isEmpty);
        JsonNode versions = topics.get(config.topics().entities());
        assertThat(versions.findValuesAsText("name")).contains("oak");
        assertThat(versions.findValuesAsText("state")).contains(HexFormat.of().formatHex(state));
        assertThat(topics.get(config.topics().telemetry()).findValuesAsText("worker"))
                .contains("w1");
    }

    private static void awaitDone(Worker worker, Pending<?> pending) {
        await().pollInSameThread().atMost(PATIENCE).until(() -> {
            worker.poll(Duration.ofMillis(10));
            return pending.isDone();
        });
    }

    private static String confluent(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("python"), "src/test/python/confluent_client.py"));
        command.addAll(List.of(arguments));
        return Tool.run(command);
    }
}
