package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A join that cannot succeed says why. */
class JoinTest {
    @Test
    void aWrongPasswordIsNamedAndNotShown() {
        MeshConfig config = shared().with(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"meshkeep\" password=\"hunter2\";");

        assertThat(refusal(config, Rig.PATIENCE)).contains("refused the login").doesNotContain("hunter2");
    }

    @Test
    void aMalformedLoginIsNamedAndNotShown() {
        MeshConfig config = shared().with(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required password hunter2;");

        assertThat(refusal(config, Rig.PATIENCE)).contains("sasl.jaas.config").doesNotContain("hunter2");
    }

    @Test
    void noBroker() {
        String address = Loopback.HOST + ":" + Loopback.freePort();

        assertThat(refusal(shared().with("bootstrap.servers", address), Duration.ofMillis(300)))
                .contains("no Kafka broker", address);
    }

    @Test
    void noSuchMesh() {
        assertEventuallyRefused(shared().with(MeshConfig.NAME, "misspelt"), "there is no mesh misspelt");
    }

    @Test
    void noOrchestratorAndNoRegistry() {
        try (RealMesh mesh = RealMesh.embedded().start()) {
            MeshConfig config = mesh.config();
            mesh.stop();
            String registry = "http://" + Loopback.HOST + ":" + Loopback.freePort();

            assertEventuallyRefused(config, "no orchestrator");
            assertEventuallyRefused(config.with("schema-registry.url", registry), registry);
        }
    }

    private static MeshConfig shared() {
        return MeshConfig.of(EmbeddedBroker.shared().clientProperties());
    }

    /** On a slow machine a short join can end before the broker has answered. */
    static void assertEventuallyRefused(MeshConfig config, String cause) {
        Duration limit = Duration.ofSeconds(1);
        String said = refusal(config, limit);
        while (!said.contains(cause) && limit.compareTo(Rig.PATIENCE.dividedBy(8)) < 0) {
            limit = limit.multipliedBy(2);
            said = refusal(config, limit);
        }
        assertThat(said).contains(cause);
    }

    private static String refusal(MeshConfig config, Duration limit) {
        return String.valueOf(assertThrows(
                        MeshException.class,
                        () -> Worker.builder(config).id("w1").join(limit))
                .getMessage());
    }
}
