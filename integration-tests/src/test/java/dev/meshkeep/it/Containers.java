package dev.meshkeep.it;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The servers, in Docker. Starting a container that runs does nothing, and Testcontainers removes them at the end. */
final class Containers {
    private static final int REGISTRY_PORT = 8081;
    private static final Network NETWORK = Network.newNetwork();
    private static final KafkaContainer KAFKA =
            new KafkaContainer("apache/kafka:4.4.0").withNetwork(NETWORK).withListener("kafka:19092");
    private static final PostgreSQLContainer POSTGRES = new PostgreSQLContainer("postgres:17");
    private static final GenericContainer<?> REGISTRY = new GenericContainer<>("confluentinc/cp-schema-registry:8.0.0")
            .dependsOn(KAFKA)
            .withNetwork(NETWORK)
            .withEnv("SCHEMA_REGISTRY_HOST_NAME", "registry")
            .withEnv("SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS", "kafka:19092")
            .withExposedPorts(REGISTRY_PORT)
            .waitingFor(Wait.forHttp("/subjects"));

    private Containers() {}

    static synchronized Map<String, String> kafka() {
        KAFKA.start();
        return Map.of("bootstrap.servers", KAFKA.getBootstrapServers());
    }

    static synchronized String database() {
        POSTGRES.start();
        String name = "db" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = POSTGRES.createConnection("");
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
                .formatted(
                        POSTGRES.getHost(),
                        POSTGRES.getFirstMappedPort(),
                        name,
                        POSTGRES.getUsername(),
                        POSTGRES.getPassword());
    }

    static synchronized String registry() {
        REGISTRY.start();
        return "http://%s:%d".formatted(REGISTRY.getHost(), REGISTRY.getMappedPort(REGISTRY_PORT));
    }
}
