package dev.meshkeep.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientPropertiesTest {
    private static final MeshConfig SERVICE = MeshConfig.of(Map.of(
                    "bootstrap.servers", "127.0.0.1:1",
                    "ssl.truststore.location", "ca.p12",
                    "meshkeep.token", "worker",
                    "sasl.jaas.config", "secret",
                    "producer.sasl.jaas.config", "secret",
                    "ssl.keystore.location", "secret",
                    "ssl.key.password", "secret",
                    "sasl.oauthbearer.client.credentials.client.secret", "secret",
                    "some.plug-in.key", "secret"))
            .with("schema-registry.url", "http://127.0.0.1:2")
            .with("schema-registry.user", "secret")
            .with("schema-registry.password", "secret");

    @Test
    void workersGetTheirOwnLoginAndNothingOfTheServices(@TempDir Path data) throws IOException {
        try (HeldFolder folder = HeldFolder.take(data)) {
            ClientProperties.write(
                    folder,
                    SERVICE,
                    Optional.of("theirs"),
                    Settings.of(Map.of("worker-registry-user", "reader", "worker-registry-password", "word")));

            assertThat(MeshConfig.load(folder.paths().clientProperties()).settings())
                    .isEqualTo(Map.of(
                            "bootstrap.servers",
                            "127.0.0.1:1",
                            "ssl.truststore.location",
                            "ca.p12",
                            "meshkeep.token",
                            "worker",
                            "schema-registry.url",
                            "http://127.0.0.1:2",
                            "schema-registry.user",
                            "reader",
                            "schema-registry.password",
                            "word",
                            "sasl.jaas.config",
                            "theirs"));
            assertThat(MeshConfig.load(folder.paths().adminProperties()).settings())
                    .isEqualTo(SERVICE.settings());

            ClientProperties.write(folder, SERVICE, Optional.empty(), Settings.of(Map.of()));

            assertThat(folder.paths().clientProperties())
                    .content()
                    .contains("no Kafka login", "no login to the schema registry")
                    .doesNotContain("=secret");
        }
    }
}
