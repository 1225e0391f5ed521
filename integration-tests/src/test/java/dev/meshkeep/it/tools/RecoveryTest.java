package dev.meshkeep.it.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.history.postgres.DatabaseWorld;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.it.Cli;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Real processes that are killed, and real disks that are lost. */
class RecoveryTest {
    @Test
    void afterCrashesRocksDbPostgresAndAnOfflineReplayAreEqual() {
        Workload workload = new Workload(8, 400, 0.5, 100, 20);
        try (Rig rig = new Rig();
                PostgresServer postgres = PostgresServer.start(Map.of())) {
            String url = postgres.createDatabase();
            ServiceProcess service = rig.service("service", Map.of("world", workload.writeWorld(rig), "database", url))
                    .awaitReady();
            DrillWorkers crew = new DrillWorkers(rig, service.folder().clientProperties(), workload).muster(2);
            crew.play();
            awaitSaves(rig, crew);
            postgres.stop();
            awaitSaves(rig, crew);
            crew.busiest().process().kill();
            postgres.restart();
            awaitSaves(rig, crew);
            service.restart().awaitReady();
            awaitSaves(rig, crew);
            assertThat(crew.check(service.store()).examples()).isEmpty();
            crew.running().forEach(hand -> hand.process().kill());

            Map<String, EntityRecord> inRocksDb = new HashMap<>();
            service.store().forEach(Filter.ALL, stored -> inRocksDb.put(stored.key(), stored.record()));
            assertThat(inRocksDb).hasSizeGreaterThanOrEqualTo(400);
            // A history from PostgreSQL is answered only once it has caught up.
            ServiceClient client = new ServiceClient(service.url(), service.adminToken());
            await().atMost(Rig.PATIENCE)
                    .ignoreException(UserError.class)
                    .until(() -> client.get("/api/tools/history?key=any&source=postgres")
                            .isObject());
            service.process().kill();

            Path replayed = rig.folder().resolve("replayed.avro");
            Cli replay = Cli.run(
                    "replay",
                    "--at",
                    "now",
                    "--out",
                    replayed.toString(),
                    "--data",
                    service.folder().root().toString());
            assertThat(replay.out()).as(replay.err()).contains("from kafka");
            Map<String, EntityRecord> offline = recordsOf(SnapshotReader.of(replayed));
            try (Database database = new Database(url, new Topics(MeshConfig.DEFAULT_NAME))) {
                assertThat(recordsOf(DatabaseWorld.now(database))).isEqualTo(offline);
            }
            assertThat(asOverHttp(inRocksDb)).isEqualTo(asOverHttp(offline));
        }
    }

    @Test
    void theWorldReturnsFromASnapshotAndFromPostgres() throws IOException {
        Cli drill = Cli.run("drill", "disaster", "--quick", "--entities", "200", "--json");
        assertThat(drill.exit()).as(drill.out() + drill.err()).isZero();
        JsonNode restores = Json.MAPPER.readTree(drill.out()).path("restores");
        assertThat(restores)
                .extracting(restore -> restore.path("from").asText())
                .containsExactly("snapshot", "postgres");
        assertThat(restores.at("/0/lostAcknowledged").asLong())
                .as("the play since the snapshot")
                .isPositive();
    }

    private static void awaitSaves(Rig rig, DrillWorkers crew) {
        long sinceMs = System.currentTimeMillis();
        rig.await(
                "more saves",
                () -> crew.ledger().changes().stream()
                                .filter(change -> change.madeMs() > sinceMs && change.isAcknowledged())
                                .count()
                        > 200);
    }

    private static Map<String, EntityRecord> recordsOf(World world) {
        Map<String, EntityRecord> records = new HashMap<>();
        try (world) {
            world.forEach(row -> records.put(row.key(), row.record()));
        }
        return records;
    }

    /** Without the holder, which a read shows only while it is alive. */
    private static Map<String, JsonNode> asOverHttp(Map<String, EntityRecord> records) {
        Map<String, JsonNode> json = new HashMap<>();
        records.forEach((key, record) ->
                json.put(key, RecordJson.toJson(new StoredEntity(key, record)).without("holder")));
        return json;
    }
}
