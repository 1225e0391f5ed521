package dev.meshkeep.junit;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The whole service, in the test's JVM and on real Kafka. In a static field it is one empty mesh for the class, and in
 * an instance field one for each test.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final RealMesh MESH = RealMesh.embedded().with("world", "src/test/resources/world.yaml");
 *
 * Worker.builder(MESH.config()) ...
 * }</pre>
 */
public final class RealMesh implements BeforeAllCallback, BeforeEachCallback, AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final Supplier<Map<String, String>> kafka;
    private final Map<String, Supplier<String>> overrides = new LinkedHashMap<>();
    private @Nullable Installation installation;
    private @Nullable Service service;

    private RealMesh(Supplier<Map<String, String>> kafka) {
        this.kafka = kafka;
    }

    /** On an embedded broker, which the meshes of this JVM share. */
    public static RealMesh embedded() {
        return on(() -> EmbeddedBroker.shared().clientProperties());
    }

    /** On a cluster that needs no login, such as {@code kafkaContainer::getBootstrapServers}. */
    public static RealMesh at(Supplier<String> bootstrapServers) {
        return on(() -> Map.of("bootstrap.servers", bootstrapServers.get()));
    }

    /** On any cluster, given the settings of a Kafka client. The mesh's topics are left there. */
    public static RealMesh on(Supplier<Map<String, String>> clientProperties) {
        return new RealMesh(clientProperties);
    }

    /** Sets a key of the service's settings. */
    public RealMesh with(String key, String value) {
        return with(key, () -> value);
    }

    /** Sets a key to a value that is known only when the mesh starts, such as a container's address. */
    public RealMesh with(String key, Supplier<String> value) {
        overrides.put(key, value);
        return this;
    }

    /** What a worker or a reader needs to connect. */
    public MeshConfig config() {
        return running().clientConfig();
    }

    /** The address of the HTTP API. */
    public URI url() {
        return running().url();
    }

    public String adminToken() {
        return running().adminToken();
    }

    /** The folder to pass to a command as {@code --data}. */
    public Path dataFolder() {
        return running().folder().root();
    }

    /** Starts the service and waits until it is ready. After {@link #stop} it has the same world, port and tokens. */
    public RealMesh start() {
        if (installation == null) {
            installation = newInstallation();
        }
        if (service == null) {
            service = Service.start(installation.settings());
            if (!service.awaitReady(START_TIMEOUT)) {
                throw new IllegalStateException("the mesh is still waiting for " + service.waitingFor());
            }
        }
        return this;
    }

    /** Stops the service and leaves Kafka running, so that a test can see its game through an outage. */
    public void stop() {
        if (service != null) {
            service.close();
            service = null;
        }
    }

    /** Stops the service and removes its data folder. JUnit calls this. */
    @Override
    public void close() {
        stop();
        if (installation != null) {
            installation.janitor().runNow();
            installation = null;
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        beforeEach(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (installation == null) {
            context.getStore(ExtensionContext.Namespace.create(RealMesh.class)).put(this, this);
        }
        start();
    }

    private Installation newInstallation() {
        try {
            String folder = Files.createTempDirectory("meshkeep-mesh").toString();
            Janitor janitor = Janitor.removing(Path.of(folder));
            Map<String, String> settings = new HashMap<>(Map.of(
                    "data",
                    folder,
                    "name",
                    "test-" + UUID.randomUUID(),
                    "port",
                    Integer.toString(Loopback.freePort()),
                    "partitions",
                    "2"));
            kafka.get().forEach((key, value) -> settings.put("kafka." + key, value));
            // A test has one login, for its workers too.
            settings.put("worker-jaas-config", settings.getOrDefault("kafka.sasl.jaas.config", ""));
            overrides.forEach((key, value) -> settings.put(key, value.get()));
            return new Installation(Settings.of(settings), janitor);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Service running() {
        if (service == null) {
            throw new IllegalStateException(
                    "the mesh is not running; put it in a @RegisterExtension field, or call start()");
        }
        return service;
    }

    private record Installation(Settings settings, Janitor janitor) {}
}
