package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.LaterReleaseException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.LeaseEpoch;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.SchemaRegistry;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.worker.Worker;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's processes are the earlier release here. */
class LaterReleaseTest {
    private static final Request EDIT = Request.newBuilder()
            .setSender(7)
            .setSequence(1)
            .setBody(Edit.newBuilder()
                    .setEntity(Entity.newBuilder()
                            .setName("from the future")
                            .setLocation(Location.newBuilder().build())
                            .setMotion(Motion.newBuilder().build())
                            .build())
                    .build())
            .build();
    private static final Assignment ASSIGNMENT =
            Assignment.newBuilder().setAt(1).setBody(new LeaseEpoch(0L)).build();
    private static final Reply REPLY =
            Reply.newBuilder().setPartition(0).setSequence(0).setBody(new Ack()).build();

    private final String token = Secrets.generate();
    private final Topics topics = new Topics("m" + UUID.randomUUID());
    private final MeshConfig plain = MeshConfig.of(Infrastructure.kafka()).with(MeshConfig.NAME, topics.mesh());

    @TempDir
    private Path folder;

    @ParameterizedTest(name = "with a registry: {0}")
    @ValueSource(booleans = {false, true})
    void runningProcessesLearnItsSchemasAndStopOnlyAtWhatTheyMayNotPassOver(boolean registry) throws Exception {
        MeshConfig config = registry ? plain.with(SchemaRegistry.URL, Infrastructure.registry()) : plain;
        try (Service store = start("streams", registry);
                Service orchestrator = start("orchestrator", registry);
                Games games = new Games()) {
            assertThat(store.awaitReady(Rig.PATIENCE)).isTrue();
            WorldReader world = StoreClient.of(store.url(), store.adminToken());
            Games.Game game = games.join(Worker.builder(config).id("old"));
            Piece ada = games.result(game.mesh.claim(Games.PLAYER, "ada", () -> Piece.carrying(1)));
            games.result(game.mesh.saveNow(ada, "before"));
            String worker = Topics.hex(world.get("ada").orElseThrow().record().getHolder());

            var requests = new LaterRelease(config, topics.checkpoints(), Request.getClassSchema()).published();
            var assignments = new LaterRelease(config, topics.assignments(), Assignment.getClassSchema()).published();
            var replies = new LaterRelease(config, topics.replies(), Reply.getClassSchema()).published();
            requests.send("chest", requests.from(EDIT));
            assignments.send("note/1", assignments.withBody(ASSIGNMENT, "Note"));
            assignments.send("note/2", assignments.with(ASSIGNMENT, "note", "new"));
            replies.send(worker, replies.withBody(REPLY, "Note"));
            replies.send(worker, replies.with(REPLY, "note", "new"));
            games.join(Worker.builder(config).id("admitted-after-all-that"))
                    .mesh
                    .shutdown(Duration.ZERO);
            ada.item++;
            games.result(game.mesh.saveNow(ada, "beside the later release"));
            assertThat(world.get("chest").orElseThrow().record().getEntity().getName())
                    .isEqualTo("from the future");

            assignments.send("vital", assignments.withBody(ASSIGNMENT, "Vital"));
            assertStops(orchestrator, "the Assignment Vital", games);
            ada.item++;
            games.result(game.mesh.saveNow(ada, "it does not concern a worker"));
            assertThat(game.deaths).isZero();

            replies.send(worker, replies.withBody(REPLY, "Vital"));
            games.until("the end of the incarnation", () -> game.deaths == 1);

            requests.send("unjudged", requests.withBody(EDIT, "Vital"));
            assertStops(store, "the Request Vital", games);
        }
        try (LogReader log = new LogReader(config);
                Admin admin = config.admin()) {
            log.readAll(topics.quarantine(), entry -> {
                throw new AssertionError("a sound event was quarantined");
            });
            long judged = admin.listConsumerGroupOffsets(topics.mesh())
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .get(log.partitionsOf(topics.checkpoints()).get(0))
                    .offset();
            List<String> waiting = new ArrayList<>();
            log.readAll(topics.checkpoints(), request -> {
                if (request.offset() >= judged) waiting.add(new String(request.key(), UTF_8));
            });
            assertThat(waiting).as("left for an upgraded instance").contains("unjudged");
        }
    }

    @Test
    void aRequestIsReadOnlyIfNothingOfItIsLost() throws Exception {
        Provisioning.ensure(plain, TopicOptions.withPartitions(1));
        Framing<Request> today = Wire.of(plain).checkpoints();
        var later = new LaterRelease(plain, topics.checkpoints(), Request.getClassSchema());
        byte[] same = later.encode(later.from(EDIT));
        assertThatThrownBy(() -> today.decode(same)).isInstanceOf(UndecodableException.class);

        later.published();
        assertThat(today.decode(same)).isEqualTo(EDIT);
        GenericRecord ranked = later.from(EDIT);
        ((GenericRecord) ((GenericRecord) ranked.get("body")).get("entity")).put("rank", 3);
        assertThatThrownBy(() -> today.decode(later.encode(ranked)))
                .isInstanceOf(LaterReleaseException.class)
                .hasMessageContaining("Entity.rank");
    }

    @Test
    void aHeartbeatIsAlwaysReadAndAnUnknownSymbolNeverPassesForTheDefault() throws Exception {
        Provisioning.ensure(plain, TopicOptions.withPartitions(1));
        Wire today = Wire.of(plain);
        var beats = new LaterRelease(plain, topics.telemetry(), Heartbeat.getClassSchema()).published();
        Heartbeat beat = Heartbeat.newBuilder()
                .setWorker("w")
                .setIncarnation(1)
                .setPhase(Phase.RUNNING)
                .build();
        assertThat(today.telemetry().decode(beats.encode(beats.with(beat, "vital", "new"))))
                .isEqualTo(beat);

        var replies = new LaterRelease(plain, topics.replies(), Reply.getClassSchema()).published();
        Refused held = Refused.newBuilder()
                .setKey("k")
                .setCause(Refusal.HELD)
                .setDetail("")
                .build();
        Reply refusal = Reply.newBuilder(REPLY).setBody(held).build();
        GenericRecord reply = replies.from(refusal);
        assertThat(today.replies().decode(replies.encode(reply))).isEqualTo(refusal);
        GenericRecord body = (GenericRecord) reply.get("body");
        body.put(
                "cause",
                new GenericData.EnumSymbol(body.getSchema().getField("cause").schema(), "LATER"));
        assertThatThrownBy(() -> today.replies().decode(replies.encode(reply))).hasMessageContaining("Refusal LATER");
    }

    @Test
    void theProjectionGivesWayAtAVersionThatItWouldCopyInPart() throws Exception {
        Provisioning.ensure(plain, TopicOptions.withPartitions(1));
        var later = new LaterRelease(plain, topics.entities(), EntityRecord.getClassSchema()).published();
        GenericRecord ranked = later.from(EntityRecord.newBuilder()
                .setEpoch(1)
                .setVersion(1)
                .setChange(Change.SAVED)
                .setSavedAt(1)
                .setEntity(((Edit) EDIT.getBody()).getEntity())
                .build());
        ((GenericRecord) ranked.get("entity")).put("rank", 3);
        later.send("chest", ranked);

        String url = Infrastructure.database();
        try (Database database = new Database(url, topics);
                Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement()) {
            Projection projection = Projection.start(database, plain);
            String silentAndEmpty =
                    ("select from \"%s\".projection where writer <> 0 and not exists (select from \"%1$s\".entity)"
                                    + " and writer_seen_at < now() - interval '2 seconds'")
                            .formatted(topics.mesh());
            try {
                await().atMost(Rig.PATIENCE)
                        .ignoreExceptions()
                        .until(() -> sql.executeQuery(silentAndEmpty).next());
            } finally {
                projection.close();
            }
        }
    }

    @Test
    void aWorkerWaitsForAServiceThatCanReadIt() throws Exception {
        try (Admin admin = plain.admin()) {
            admin.createTopics(topics.all().stream()
                            .map(topic -> new NewTopic(topic, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
        }
        JoinTest.assertEventuallyRefused(plain, "upgrade the service first");
    }

    private static void assertStops(Service service, String unknown, Games games) {
        games.until("the end of the instance", () -> service.ended().isDone());
        assertThatThrownBy(() -> service.ended().join()).hasMessageContainingAll(unknown, "upgrade this process");
    }

    private Service start(String role, boolean registry) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "name",
                topics.mesh(),
                "roles",
                role,
                "port",
                "0",
                "partitions",
                "1",
                "data",
                folder.resolve(role).toString()));
        settings.put("token", token);
        if (registry) settings.put(SchemaRegistry.URL, Infrastructure.registry());
        Infrastructure.kafka().forEach((key, value) -> settings.put("kafka." + key, value));
        return Service.start(Settings.of(settings));
    }
}
