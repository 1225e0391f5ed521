package dev.meshkeep.worker.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.meshkeep.cache.SharedCache;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.RegistryUnavailableException;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReceiverTest {
    @RegisterExtension
    static final RealMesh MESH = RealMesh.embedded();

    @Test
    void aReplyThatCannotBeDecodedWhileTheRegistryIsAwayIsTriedAgain() {
        MeshConfig unreachable = MESH.config().with("schema-registry.url", "http://127.0.0.1:" + Loopback.freePort());
        RegistryUnavailableException away =
                assertThrows(RegistryUnavailableException.class, () -> Wire.of(unreachable));
        AtomicInteger failuresLeft = new AtomicInteger(3);
        Wire real = Wire.singleObject();
        Framing<Reply> flaky = new Framing<>() {
            @Override
            public byte[] encode(Reply event) {
                return real.replies().encode(event);
            }

            @Override
            public Reply decode(byte[] value) {
                if (failuresLeft.getAndDecrement() > 0) throw away;
                return real.replies().decode(value);
            }
        };
        Wire wire = new Wire(
                real.checkpoints(),
                real.entities(),
                real.control(),
                flaky,
                real.telemetry(),
                real.assignments(),
                real.quarantine());
        KafkaNetwork network = new KafkaNetwork(MESH.config(), () -> wire, Rig.PATIENCE);
        SharedCache cache = SharedCache.open(Map.of());

        try (Worker worker = Worker.builder(network, cache).id("w1").join(Rig.PATIENCE)) {
            Pending<Long> count = worker.countRecords("");
            await().pollInSameThread().atMost(Rig.PATIENCE).until(() -> {
                worker.poll(Duration.ofMillis(5));
                return count.isDone();
            });

            assertThat(count.result()).isZero();
            assertThat(failuresLeft).hasNegativeValue();
        }
    }
}
