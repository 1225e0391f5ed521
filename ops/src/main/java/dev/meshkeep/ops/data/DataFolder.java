package dev.meshkeep.ops.data;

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

    /** All that a worker or a Kafka tool needs to connect. */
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
