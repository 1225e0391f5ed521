package dev.meshkeep.history.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.Tuned;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.postgres.PostgresReader;
import dev.meshkeep.checkpoint.postgres.Projection;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.history.erasure.Eraser;
import dev.meshkeep.history.replay.LogPast;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Versions that are published without their state, as each reader of the entities topic sees them. */
class PoseRecordsTest {
    private static final List<String> KEYS = List.of("walker", "runner", "changer", "gone");

    @AutoClose
    private final LiveMesh mesh = new LiveMesh(1);

    private final Random random = new Random(5);
    private final LogPast past = new LogPast(mesh.config());
    private final Map<String, Entity> expected = new HashMap<>();

    @Test
    void everyStoreHasTheWholeLastVersionBeforeAndAfterCompaction() throws Exception {
        StoreService first = mesh.start();
        Freshness live = project();
        RawWorker worker = mesh.worker("w1");
        KEYS.forEach(key -> worker.send(key, Entities.create(changed(key))));
        List<Entity> ofRunner = new ArrayList<>(List.of(expected.get("runner")));
        for (int x = 2; x < 150; x++) {
            for (String key : KEYS) move(worker, key, x);
            if (x % 40 == 0) worker.send("changer", Entities.save(1, changed("changer")));
            if (x % 50 == 0) checkStores(worker, first, live);
            ofRunner.add(0, expected.get("runner"));
        }
        worker.send("changer", Entities.save(1, changed("changer")));
        worker.send("gone", new Delete(1L, "", null));
        expected.remove("gone");
        checkStores(worker, first, live);

        assertThat(logged("runner")).as("whole records of 149 versions").hasSize(3);
        assertThat(logged(PoseRecords.keyOf("runner"))).hasSize(146).allMatch(pose -> pose.value().length < 128);
        for (int limit : List.of(1, 30, 200)) {
            assertThat(past.versionsOf("runner", Long.MAX_VALUE, limit))
                    .extracting(version -> version.record().getEntity())
                    .isEqualTo(ofRunner.stream().limit(limit).toList());
        }
        assertThat(new DatabasePast(live).versionsOf("runner", Long.MAX_VALUE, 200))
                .as("PostgreSQL keeps no history of motion")
                .hasSize(1);

        mesh.compactUntilOneRecordEach(KEYS.stream()
                .flatMap(key -> List.of(key, PoseRecords.keyOf(key)).stream())
                .toList());
        first.close();
        StoreService rebuilt = mesh.start(mesh.settings("empty folder"));
        checkStores(worker, rebuilt, project());
        move(worker, "walker", 200);
        checkStores(worker, rebuilt, live);

        mesh.requester().fence(worker.incarnation());
        assertThat(mesh.worker("heir").claim("yard", 1))
                .hasSize(3)
                .allSatisfy(grant -> assertThat(grant.getEntity()).isEqualTo(expected.get(grant.getKey())));
        new Eraser(mesh.config(), mesh.requester()).erase("gone", "test");
        assertThat(logged(PoseRecords.keyOf("gone"))).last().matches(pose -> pose.value() == null);
    }

    @Test
    void aTornSaveIsUndoneToTheLastPoseBeforeIt() {
        mesh.start();
        RawWorker worker = mesh.worker("w1");
        for (String key : List.of("a", "b")) worker.send(key, Entities.create(changed(key)));
        move(worker, "a", 2);
        assertThat(worker.settle()).isEmpty();
        Map<String, Entity> before = Map.copyOf(expected);
        List<TransactionMember> both = List.of(new TransactionMember("a", 1L), new TransactionMember("b", 1L));
        worker.send(
                "a",
                new Save(1L, false, false, "", new Transaction("t", worker.incarnation(), 5L, both), changed("a")));
        move(worker, "a", 3);
        assertThat(worker.settle()).isEmpty();

        assertThat(entitiesOf(recordsOf(past.now(Selection.ALL)))).isEqualTo(before);
    }

    @Test
    void ofTheMovesWithinOneCommitOnlyTheLastIsPublished() {
        RawWorker worker = mesh.worker("w1");
        worker.send("walker", Entities.create(changed("walker")));
        for (int x = 2; x <= 50; x++) move(worker, "walker", x, "");
        worker.send("walker", Entities.save(1, changed("walker")));
        for (int x = 52; x <= 100; x++) move(worker, "walker", x, "");
        worker.flush();
        mesh.start();
        assertThat(worker.settle()).isEmpty();

        List<Version> versions = past.versionsOf("walker", Long.MAX_VALUE, 200);
        // A commit may fall among the moves, though hardly two.
        assertThat(versions)
                .extracting(version -> version.record().getVersion())
                .contains(100L, 51L, 1L)
                .hasSizeLessThan(6);
        assertThat(versions.get(0).record().getEntity()).isEqualTo(expected.get("walker"));
    }

    @Test
    void thereAreNoneIfEveryVersionIsToBeWhole() {
        mesh.start(Tuned.alwaysWhole(mesh.folderOf("only")));
        RawWorker worker = mesh.worker("w1");
        worker.send("walker", Entities.create(changed("walker")));
        move(worker, "walker", 2);
        assertThat(worker.settle()).isEmpty();

        assertThat(logged("walker")).hasSize(2);
        assertThat(past.versionsOf("walker", Long.MAX_VALUE, 1))
                .map(Version::record)
                .map(EntityRecord::getEntity)
                .containsExactly(expected.get("walker"));
    }

    private Freshness project() {
        Database database = mesh.own(new Database(
                PostgresServer.shared().createDatabase(), mesh.config().topics()));
        mesh.own(Projection.start(database, mesh.config()));
        return mesh.own(new Freshness(database, mesh.config(), mesh.requester()));
    }

    private Entity changed(String key) {
        byte[] state = new byte[2_000];
        random.nextBytes(state);
        expected.put(key, Entities.in("yard", state));
        return expected.get(key);
    }

    /** With a reason, so that each is published. */
    private void move(RawWorker worker, String key, float x) {
        move(worker, key, x, "step");
    }

    private void move(RawWorker worker, String key, float x, String reason) {
        Save save = Entities.move(1, x);
        save.setReason(reason);
        worker.send(key, save);
        expected.put(
                key,
                Entity.newBuilder(expected.get(key))
                        .setMotion(Entities.motionAt(x))
                        .build());
    }

    private void checkStores(RawWorker worker, StoreService service, Freshness postgres) {
        assertThat(worker.settle()).isEmpty();
        Map<String, EntityRecord> replayed = recordsOf(past.now(Selection.of(null, "yard", null)));
        assertThat(entitiesOf(replayed)).isEqualTo(expected);
        for (String key : KEYS) {
            assertThat(List.of(service.reader(), new PostgresReader(postgres)))
                    .map(reader ->
                            reader.get(key).map(stored -> stored.record()).orElse(null))
                    .containsOnly(replayed.get(key));
        }
    }

    private List<ConsumerRecord<byte[], byte[]>> logged(String kafkaKey) {
        return mesh.read(mesh.config().topics().entities()).stream()
                .filter(record -> new String(record.key(), UTF_8).equals(kafkaKey))
                .toList();
    }

    private static Map<String, EntityRecord> recordsOf(World world) {
        Map<String, EntityRecord> records = new HashMap<>();
        try (world) {
            world.forEach(row -> assertThat(records.put(row.key(), row.record()))
                    .as("an earlier row")
                    .isNull());
        }
        return records;
    }

    private static Map<String, Entity> entitiesOf(Map<String, EntityRecord> records) {
        Map<String, Entity> entities = new HashMap<>();
        records.forEach((key, record) -> entities.put(key, record.getEntity()));
        return entities;
    }
}
