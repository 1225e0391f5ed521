package dev.meshkeep.server.data;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where things are in a service's data folder. */
public record DataFolder(Path root) {
    public static final String DEFAULT = "meshkeep-data";

    /** The generated admin token. Absent when the token is configured. */
    public Path token() {
        return root.resolve("token");
    }

    /** The generated worker token. Absent when the token is configured. */
    public Path workerToken() {
        return root.resolve("worker-token");
    }

    public Path kafkaPassword() {
        return root.resolve("kafka-password");
    }

    /** The address of the service that runs on this folder. */
    public Path url() {
        return root.resolve("url");
    }

    /** The password of the embedded broker's login for workers. */
    public Path workerKafkaPassword() {
        return root.resolve("worker-kafka-password");
    }

    /** An empty file, dated at the last moment at which the service ran. */
    public Path lastRun() {
        return root.resolve("last-run");
    }

    /** What a Kafka tool needs to connect with the service's own rights. */
    public Path adminProperties() {
        return root.resolve("admin.properties");
    }

    /** The file that has the service's Kafka login. The first release kept it in the workers' file. */
    public Path serviceLogin() {
        return Files.exists(adminProperties()) ? adminProperties() : clientProperties();
    }

    /** What a worker needs to connect, and no more rights than that. */
    public Path clientProperties() {
        return root.resolve("client.properties");
    }

    /** The embedded broker's log: the world itself. */
    public Path kafka() {
        return root.resolve("kafka");
    }

    /** RocksDB, which can be rebuilt from the log. */
    public Path state() {
        return root.resolve("state");
    }

    public Path cache() {
        return root.resolve("cache");
    }

    public Path snapshots() {
        return root.resolve("snapshots");
    }

    public Path auditTrail() {
        return root.resolve("audit.jsonl");
    }
}
