package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.schemas.event.Save;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RebuildTest {
    private static final Entity CRATE = Entities.in("yard", new byte[] {1, 0, 0});

    @AutoClose
    private final LiveMesh mesh = new LiveMesh(1);

    @Test
    void deletedStaysDeletedAndASuccessorAliveAfterCompactionAndARebuild() throws Exception {
        StoreService first = mesh.start();
        RawWorker late = mesh.worker("late");
        RawWorker dead = mesh.worker("dead");
        for (String key : List.of("gone", "reborn")) {
            Edit atEpochFive = Entities.edit(CRATE);
            atEpochFive.setEpoch(5);
            mesh.requester().ask(key, atEpochFive).join();
            late.send(key, new ClaimKey());
            late.send(key, new Delete(6L, "", null));
        }
        late.send("reborn", new ClaimKey());
        assertThat(late.settle()).last().isEqualTo(new Reserved("reborn", 7L));
        late.send("reborn", new Save(7L, true, false, "", null, CRATE));
        late.settle();
        mesh.requester().fence(dead.incarnation());
        checkLateWrites(late, first);

        mesh.compactUntilOneRecordEach(List.of("gone", "reborn"));
        checkLateWrites(late, first);

        first.close();
        StoreService rebuilt = mesh.start(mesh.settings("empty folder"));
        checkLateWrites(late, rebuilt);
        assertThat(rebuilt.stats().restored()).isPositive();
        dead.send("zombie", Entities.create(CRATE));
        dead.flush();
        assertThat(rebuilt.reader().get("zombie")).isEmpty();
    }

    @Test
    void aReplayThatCompactionOvertookFailsAndIsNotShortOfAnEntity() throws Exception {
        mesh.start();
        RawWorker worker = mesh.worker("w");
        worker.send("crate", Entities.create(CRATE));
        worker.settle();
        long savedOnceMs = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > savedOnceMs);
        worker.send("crate", Entities.save(1, CRATE));
        worker.settle();
        mesh.compactUntilOneRecordEach(List.of("crate"));

        LogPast past = new LogPast(mesh.config());
        assertThatThrownBy(() -> past.at(savedOnceMs).close()).hasMessageContaining("compacted");
        try (World now = past.now(Selection.ALL)) {
            List<String> keys = new ArrayList<>();
            now.forEach(row -> keys.add(row.key()));
            assertThat(keys).contains("crate");
        }
    }

    @Test
    void aCleanRestartReplaysNothing() {
        StoreService first = mesh.start();
        mesh.store(Map.of("crate", CRATE));
        mesh.store(Map.of("crate", CRATE));
        first.close();

        StoreService second = mesh.start();

        assertThat(second.reader().get("crate").orElseThrow().record().getVersion())
                .isEqualTo(2);
        assertThat(second.stats().restored()).isZero();
    }

    @Test
    void aDamagedFileIsRebuiltWhoeverMeetsIt() throws Exception {
        Random random = new Random(1);
        Map<String, Entity> world = new HashMap<>();
        for (int i = 0; i < 500; i++) {
            byte[] state = new byte[1_000];
            random.nextBytes(state);
            world.put("crate" + i, Entities.in("yard", state));
        }
        StoreService service = mesh.start();
        mesh.store(Map.of("crate0", CRATE));

        // A small table has one block, which the start reads. In a large one it takes a reader, or the rule.
        service.close();
        overwriteTable(0);
        service = mesh.start();
        assertHas(service, Map.of("crate0", CRATE));
        mesh.store(world);

        service.close();
        overwriteTable(0.5);
        service = mesh.start();
        assertHas(service, world);

        service.close();
        overwriteTable(0.5);
        service = mesh.start();
        mesh.store(world);
        assertHas(service, world);
    }

    @Test
    void aStoreThatHasLostAFileIsRebuilt() throws Exception {
        StoreService service = mesh.start();
        mesh.store(Map.of("crate", CRATE));
        for (String name : List.of("MANIFEST", ".sst")) {
            service.close();
            try (Stream<Path> files = Files.walk(mesh.folderOf("only"))) {
                for (Path file :
                        files.filter(file -> file.toString().contains(name)).toList()) Files.delete(file);
            }
            service = mesh.start();
            assertHas(service, Map.of("crate", CRATE));
        }
    }

    private void overwriteTable(double where) throws IOException {
        try (Stream<Path> files = Files.walk(mesh.folderOf("only"))) {
            Path largest = files.filter(file -> file.toString().endsWith(".sst"))
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
            try (FileChannel table = FileChannel.open(largest, StandardOpenOption.WRITE)) {
                table.write(ByteBuffer.wrap("x".repeat(64).getBytes(UTF_8)), (long) (table.size() * where));
            }
        }
    }

    private static void assertHas(StoreService service, Map<String, Entity> world) {
        await().atMost(LiveMesh.PATIENCE)
                .ignoreException(UnavailableException.class)
                .until(() -> service.reader().inContainers(List.of("yard")).stream()
                        .collect(Collectors.toMap(
                                StoredEntity::key, stored -> stored.record().getEntity()))
                        .equals(world));
        assertThat(service.stats().restored()).isGreaterThanOrEqualTo(world.size());
    }

    private static void checkLateWrites(RawWorker late, StoreService service) {
        late.send("gone", Entities.save(5, CRATE));
        late.send("gone", Entities.save(6, CRATE));
        late.send("gone", Entities.create(CRATE));
        late.send("reborn", new Delete(6L, "", null));

        assertThat(late.settle())
                .extracting(reply -> ((Refused) reply).getCause())
                .containsExactly(Refusal.STALE_EPOCH, Refusal.NO_RECORD, Refusal.NOT_RESERVED, Refusal.STALE_EPOCH);
        assertThat(service.reader().get("gone")).isEmpty();
        assertThat(service.reader().get("reborn").orElseThrow().record().getEpoch())
                .isEqualTo(7);
    }
}
