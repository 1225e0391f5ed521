package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.checkpoint.Tuned;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.KeyedSave;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Saves;
import dev.meshkeep.schemas.wire.Wire;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BadInputTest {
    private static final byte[] STATE = {1, 0, 0};

    @AutoClose
    private final LiveMesh mesh = new LiveMesh(4);

    private final Topics topics = mesh.config().topics();

    @Test
    void whatIsNoRequestIsQuarantinedAndTheSavesAroundItApply() {
        StoreService service = mesh.start();
        RawWorker worker = mesh.worker("w1");
        int home = Topics.partitionOf("crate", mesh.partitions());
        byte[] key = "crate".getBytes(UTF_8);
        worker.send("crate", Entities.create(Entities.in("yard", STATE)));
        byte[] save = worker.encode(Entities.save(1, Entities.in("yard", STATE)), false);
        byte[] unknownSchema = save.clone();
        unknownSchema[5]++;

        worker.sendRaw(home, key, "garbage".getBytes(UTF_8));
        worker.sendRaw(home, key, null);
        worker.sendRaw(home, null, save);
        worker.sendRaw(home, key, unknownSchema);
        worker.sendRaw(home, key, Arrays.copyOf(save, save.length - 2));
        worker.sendRaw((home + 1) % mesh.partitions(), key, save);
        worker.send("crate", Entities.save(1, Entities.in("shed", STATE)));
        worker.settle();

        EntityRecord stored = service.reader().get("crate").orElseThrow().record();
        assertThat(stored.getVersion()).isEqualTo(2);
        assertThat(stored.getEntity().getLocation().getContainer()).isEqualTo("shed");
        assertThat(service.reader().count()).isEqualTo(1);
        List<String> causes = mesh.read(topics.quarantine()).stream()
                .map(entry ->
                        Wire.singleObject().quarantine().decode(entry.value()).getCause())
                .toList();
        assertThat(causes).hasSize(6);
        assertThat(String.join("\n", causes))
                .contains(
                        "single-object header", "value is null", "key is null", "fingerprint", "no Request", "murmur2");
        StoreStats stats = service.stats();
        assertThat(List.of(stats.versions(), stats.quarantined(), stats.refusals()))
                .containsExactly(2L, 6L, 2L);
    }

    @Test
    void aBadSaveInAPackCostsOnlyItself() {
        StoreService service = mesh.start();
        RawWorker worker = mesh.worker("w1");
        int home = Topics.partitionOf("crate", mesh.partitions());
        Entity crate = Entities.in("yard", STATE);

        worker.send(home, new Saves(List.of()));
        worker.send(
                home,
                new Saves(List.of(
                        new KeyedSave("crate", 101L, Entities.create(crate)),
                        new KeyedSave("", 102L, Entities.create(crate)),
                        new KeyedSave("crate", 103L, Entities.save(1, crate)))));
        worker.send(home, new Saves(List.of(new KeyedSave("", 104L, Entities.create(crate)))));

        assertThat(worker.settle())
                .extracting(reply -> ((Refused) reply).getDetail())
                .containsExactly("the pack is empty", "the key is empty", "the key is empty");
        assertThat(service.reader().get("crate").orElseThrow().record().getVersion())
                .isEqualTo(2);
        assertThat(mesh.read(topics.quarantine())).hasSize(3);
    }

    @Test
    void aStateAtTheLimitPassesThroughEveryTopicAndOneByteMoreIsRefused() {
        mesh.start();
        byte[] largest = new byte[Limits.DEFAULT_MAX_STATE_BYTES];
        new Random(1).nextBytes(largest);
        RawWorker first = mesh.worker("w1");
        first.send("whale", Entities.create(Entities.in("sea", largest)));
        first.send("whale", Entities.save(1, Entities.in("sea", new byte[largest.length + 1])));

        assertThat(first.settle())
                .singleElement()
                .isInstanceOfSatisfying(
                        Refused.class,
                        refused ->
                                assertThat(refused.getDetail()).contains("1048577 bytes, over the limit of 1048576"));
        mesh.requester().fence(first.incarnation());
        assertThat(mesh.worker("w2").claim("sea", 1))
                .containsExactly(new Grant("whale", 2L, Entities.in("sea", largest)));
    }

    @Test
    void aTopicThatHasGrownIsRefusedWithBothCounts() throws Exception {
        mesh.start().close();
        try (Admin admin = mesh.config().admin()) {
            admin.createPartitions(Map.of(topics.checkpoints(), NewPartitions.increaseTo(8)))
                    .all()
                    .get();
            await().atMost(LiveMesh.PATIENCE)
                    .until(() -> admin.describeTopics(List.of(topics.checkpoints()))
                                    .allTopicNames()
                                    .get()
                                    .get(topics.checkpoints())
                                    .partitions()
                                    .size()
                            == 8);
        }

        assertThatThrownBy(mesh::start)
                .isInstanceOf(LogException.class)
                .hasMessageContaining("has 8 partitions, but the mesh was made with 4");
    }

    @Test
    void aTopicThatGrowsUnderARunningServiceStopsIt() throws Exception {
        StoreService service = mesh.start();
        try (Admin admin = mesh.config().admin()) {
            admin.createPartitions(Map.of(topics.checkpoints(), NewPartitions.increaseTo(8)))
                    .all()
                    .get();
        }

        assertThat(service.failure().get(90, TimeUnit.SECONDS))
                .hasMessageContaining("has 8 partitions, but the mesh was made with 4");
    }

    @Test
    void inputThatWasDeletedUnreadIsNamedAndSkippedOnlyOnRequest() throws Exception {
        StoreService before = mesh.start();
        mesh.requester().barrier().join();
        before.close();
        long first = mesh.requester().appendBarrier(2).join();
        long last = mesh.requester().appendBarrier(2).join();
        try (Admin admin = mesh.config().admin()) {
            admin.deleteRecords(
                            Map.of(new TopicPartition(topics.checkpoints(), 2), RecordsToDelete.beforeOffset(last + 1)))
                    .all()
                    .get();
        }

        assertThatThrownBy(mesh::start)
                .isInstanceOf(LogException.class)
                .hasMessageContaining("offsets %d to %d of partition 2", first, last);

        // No request follows the gap, and still the next start needs no flag.
        mesh.start(Tuned.skippingLostInput(mesh.folderOf("only"))).close();
        StoreService service = mesh.start();
        mesh.store(Map.of("crate", Entities.in("yard", STATE)));
        assertThat(service.reader().count()).isEqualTo(1);
    }
}
