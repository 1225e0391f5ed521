package dev.meshkeep.checkpoint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Wire;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CrashTest {
    private static final int KEYS = 4_000;

    @AutoClose
    private final LiveMesh mesh = new LiveMesh(2);

    private final RawWorker worker = mesh.worker("w1");
    private int rounds;

    @Test
    void afterAKillOrAPauseUnderLoadEverySaveCountsOnceAndTheStoreIsKept() {
        StoreService before = mesh.start();
        saveEverything();
        assertThat(worker.settle()).isEmpty();
        before.close();
        ServiceProcess first = new ServiceProcess(mesh, "only");
        for (int i = 0; i < 4; i++) saveEverything();
        assertThat(worker.settle()).isEmpty();
        interruptWork(first, first.jvm::kill);

        ServiceProcess second = new ServiceProcess(mesh, "only").awaitPartitions(2);
        assertThat(worker.settle()).isEmpty();
        assertThat(second.restored()).as("versions replayed").isBetween(1L, (rounds - 1L) * KEYS);

        // The successor judges what the paused instance was in the middle of, which then wakes and has to drop it.
        interruptWork(second, second.jvm::pause);
        StoreService successor = mesh.start(mesh.settings("successor"));
        assertThat(worker.settle()).isEmpty();
        saveEverything();
        assertThat(worker.settle()).isEmpty();
        successor.close();
        second.jvm.resume();
        saveEverything();
        assertThat(worker.settle()).isEmpty();

        mesh.requester().fence(worker.incarnation());
        RawWorker heir = mesh.worker("w2");
        assertThat(heir.claim("room" + rounds / 3, 1))
                .hasSize(KEYS)
                .allMatch(grant -> grant.getEpoch() == 2 && grant.getEntity().equals(contentOf(rounds)));
        Map<String, Long> versions = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> logged :
                mesh.read(mesh.config().topics().entities())) {
            EntityRecord record = Wire.singleObject().entities().decode(logged.value());
            if (record.getChange() == Change.SAVED) {
                assertThat(record.getVersion())
                        .isEqualTo(versions.merge(new String(logged.key(), UTF_8), 1L, Long::sum));
            }
        }
        assertThat(versions.values()).hasSize(KEYS).containsOnly((long) rounds);
    }

    @Test
    void aStoreThatIsStarvedPastItsTransactionsTimeoutMakesProgress() {
        ServiceProcess service = new ServiceProcess(mesh, "only").awaitPartitions(2);
        for (int i = 0; i < 2; i++) {
            interruptWork(service, service.jvm::pause);
            // As the broker does when the time is up.
            try (Admin admin = mesh.config().admin()) {
                new AbandonedTransactions(admin, mesh.config().topics(), 0).abort();
            }
            service.jvm.resume();
        }

        assertThat(worker.settle()).isEmpty();
        assertThat(mesh.read(mesh.config().topics().entities())).hasSize(rounds * KEYS);
    }

    private void interruptWork(ServiceProcess service, Runnable fault) {
        long before = service.versions();
        do {
            saveEverything();
        } while (service.versions() == before && rounds < 30);
        fault.run();
    }

    private void saveEverything() {
        Entity content = contentOf(++rounds);
        for (int i = 0; i < KEYS; i++)
            worker.send("e" + i, rounds == 1 ? Entities.create(content) : Entities.save(1, content));
        worker.flush();
    }

    /** A move goes to RocksDB with its commit, and the saves between moves are written behind. */
    private static Entity contentOf(int round) {
        return Entities.in(
                "room" + round / 3, ByteBuffer.allocate(700).putInt(round).array());
    }
}
