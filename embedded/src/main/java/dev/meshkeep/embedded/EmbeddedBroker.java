package dev.meshkeep.embedded;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.storage.internals.log.Cleaner;
import org.jspecify.annotations.Nullable;

/** A Kafka broker inside this JVM. It listens on loopback, wants a password, and fsyncs before it acknowledges. */
public final class EmbeddedBroker implements AutoCloseable {
    /** The principal of {@link Builder#guest}. */
    public static final String GUEST = "User:" + BrokerSettings.GUEST;

    private final Path folder;
    private final int port;
    private final String password;
    private final String clusterId;
    private final Map<String, String> overrides;
    private final @Nullable String guestPassword;
    private final Time time;
    private @Nullable Janitor janitor;
    private @Nullable KafkaRaftServer server;

    private EmbeddedBroker(Builder builder) {
        folder = builder.folder;
        port = builder.port;
        password = builder.password;
        clusterId = builder.clusterId;
        overrides = Map.copyOf(builder.overrides);
        guestPassword = builder.guestPassword;
        time = builder.time;
    }

    /** A broker on the data in a folder, which is formatted on first use. */
    public static Builder on(Path folder) {
        return new Builder(folder);
    }

    /** Starts a broker whose data is removed when it is closed or this JVM ends. */
    public static EmbeddedBroker temporary() {
        try {
            Path folder = Files.createTempDirectory("meshkeep-kafka");
            Janitor janitor = Janitor.removing(folder);
            EmbeddedBroker broker = on(folder).start();
            broker.janitor = janitor;
            return broker;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One broker for all the tests of this JVM, each with a mesh name of its own. Do not stop or close it. */
    public static EmbeddedBroker shared() {
        return Shared.BROKER;
    }

    /** All that a Kafka client needs to connect, the password included. */
    public Map<String, String> clientProperties() {
        return BrokerSettings.forClient(port, password);
    }

    /** The same for a broker in another process. */
    public static Map<String, String> clientProperties(int port, String password) {
        return BrokerSettings.forClient(port, password);
    }

    /** The {@code sasl.jaas.config} of the guest with this password. */
    public static String guestLogin(String password) {
        return BrokerSettings.guestLogin(password);
    }

    /** Whether any broker of this JVM is in the middle of a compaction. */
    public static boolean isCompacting() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().equals(Cleaner.class.getName()));
    }

    public int port() {
        return port;
    }

    /** Stops the broker. The data stays. */
    public synchronized void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    /** Starts the broker again, on the same port and data, after stopping it if it runs. */
    public synchronized void restart() {
        stop();
        if (!Loopback.isFree(port)) {
            throw new UncheckedIOException(new BindException(
                    "cannot serve Kafka on %s, port %d: Address already in use".formatted(Loopback.HOST, port)));
        }
        Map<String, String> settings = BrokerSettings.forBroker(folder, port, Loopback.freePort(), password);
        if (guestPassword != null) settings.putAll(BrokerSettings.forGuest(password, guestPassword));
        settings.putAll(overrides);
        KafkaConfig config = new KafkaConfig(settings, false);
        if (Files.notExists(folder.resolve("meta.properties"))) {
            format(config.nodeId());
        }
        server = new KafkaRaftServer(config, time);
        try {
            if (!overrides.containsKey(BrokerSettings.VOTERS)) StaleRegistration.remove(server, config.nodeId());
            server.startup();
        } catch (RuntimeException e) {
            stop();
            throw new KafkaException("the embedded broker did not start", e);
        }
    }

    @Override
    public void close() {
        stop();
        if (janitor != null) {
            janitor.runNow();
        }
    }

    private void format(int nodeId) {
        String directory = folder.toAbsolutePath().toString();
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(nodeId)
                    .setClusterId(clusterId)
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(directory)
                    .addDirectory(directory)
                    .run();
        } catch (Exception e) {
            throw new KafkaException("cannot prepare %s for the embedded broker".formatted(folder), e);
        }
    }

    /** What may differ between brokers. The port is a free one and the password a new one, unless they are given. */
    public static final class Builder {
        private final Path folder;
        private final Map<String, String> overrides = new HashMap<>();
        private int port = Loopback.freePort();
        private String password = Secrets.generate();
        private String clusterId = Uuid.randomUuid().toString();
        private @Nullable String guestPassword;
        private Time time = Time.SYSTEM;

        private Builder(Path folder) {
            this.folder = folder;
        }

        public Builder port(int port) {
            this.port = port;
            return this;
        }

        public Builder password(String password) {
            this.password = password;
            return this;
        }

        /** Adds a second login, which may do only what ACLs allow {@link EmbeddedBroker#GUEST}. */
        public Builder guest(String password) {
            guestPassword = password;
            return this;
        }

        /** The clock, in Unix milliseconds, by which a record is old enough to be compacted. */
        public Builder compactionClock(LongSupplier clock) {
            time = new BrokerTime(clock);
            return this;
        }

        /** The id with which a new folder is formatted, for brokers that form one cluster. */
        public Builder clusterId(String clusterId) {
            this.clusterId = clusterId;
            return this;
        }

        /** Overrides settings of Kafka's. The listeners are named CLIENT and CONTROLLER. */
        public Builder set(Map<String, String> settings) {
            overrides.putAll(settings);
            return this;
        }

        /** Returns once the broker takes requests. */
        public EmbeddedBroker start() {
            EmbeddedBroker broker = new EmbeddedBroker(this);
            broker.restart();
            return broker;
        }
    }

    private static final class Shared {
        static final EmbeddedBroker BROKER = temporary();
    }
}
