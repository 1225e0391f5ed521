package dev.meshkeep.it;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.junit.RealMesh;
import java.util.Map;

/**
 * The servers that the tests share: in Docker with {@code -Dcontainers=true}, and otherwise on this machine. Each starts
 * on first use and ends with the JVM. A test that stops a server starts one of its own.
 */
public final class Infrastructure {
    private static final boolean IN_DOCKER = Boolean.getBoolean("containers");

    private Infrastructure() {}

    /** An empty mesh, for a {@code @RegisterExtension} field. */
    public static RealMesh mesh() {
        return RealMesh.on(Infrastructure::kafka);
    }

    /** The settings of a Kafka client. */
    public static Map<String, String> kafka() {
        return IN_DOCKER ? Containers.kafka() : EmbeddedBroker.shared().clientProperties();
    }

    /** The JDBC URL of a new, empty database. */
    public static String database() {
        return IN_DOCKER ? Containers.database() : PostgresServer.shared().createDatabase();
    }

    /** The address of a schema registry. */
    public static String registry() {
        return IN_DOCKER ? Containers.registry() : LocalRegistry.URL;
    }
}
