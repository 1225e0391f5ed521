package dev.meshkeep.server.service;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.server.acl.Acl;
import dev.meshkeep.server.data.HeldFolder;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** The service's way to Kafka: a cluster that exists, or the embedded broker. */
public final class KafkaAccess {
    private static final int REACH_TIMEOUT_MS = 15_000;

    private KafkaAccess() {}

    /** Throws a {@link UserError} unless a broker answers and accepts our credentials. */
    public static void checkReachable(MeshConfig config) {
        String servers = config.settings().getOrDefault("bootstrap.servers", "no address");
        try (Admin admin = config.admin()) {
            KafkaFutures.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(REACH_TIMEOUT_MS))
                    .clusterId());
        } catch (TimeoutException e) {
            throw new UserError(
                    "no Kafka broker answered at %s within %d s; check the address and kafka.security.protocol"
                            .formatted(servers, REACH_TIMEOUT_MS / 1000),
                    e);
        } catch (KafkaException e) {
            throw new UserError("cannot use Kafka at %s: %s".formatted(servers, withoutLogin(Failures.describe(e))), e);
        }
    }

    public static TopicOptions topicOptions(Settings settings) {
        return new TopicOptions(
                settings.find(Keys.PARTITIONS),
                settings.find(Keys.REPLICAS),
                settings.get(Keys.HISTORY_WINDOW),
                Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE)));
    }

    /** @param workerLogin the workers' {@code sasl.jaas.config}, if it is known */
    record Opened(MeshConfig config, Survey topics, Optional<String> workerLogin) {}

    /** Reaches the cluster or starts the broker, and sees to the topics. */
    static Opened open(Settings settings, HeldFolder folder, Clocks clocks, Parts parts) throws IOException {
        if (!isEmbedded(settings)) {
            MeshConfig config = settings.meshConfig();
            checkReachable(config);
            return new Opened(config, provision(settings, config), settings.find(Keys.WORKER_JAAS_CONFIG));
        }
        int port = settings.get(Keys.KAFKA_PORT);
        if (port != 0 && port == settings.get(Keys.PORT)) {
            throw new UserError("port and kafka-port are both %d, and must differ".formatted(port));
        }
        String workerPassword = folder.secret(folder.paths().workerKafkaPassword());
        EmbeddedBroker broker =
                parts.own(EmbeddedBroker.on(folder.subfolder(folder.paths().kafka()))
                        .port(port == 0 ? Loopback.freePort() : port)
                        .password(folder.secret(folder.paths().kafkaPassword()))
                        .guest(workerPassword)
                        .compactionClock(clocks.forExpiryAfter(settings.get(Keys.HISTORY_WINDOW)))
                        .start());
        MeshConfig config = configFor(settings, broker);
        try (Admin admin = config.admin()) {
            KafkaFutures.await(admin.createAcls(Acl.ofWorker(EmbeddedBroker.GUEST, config.topics()).stream()
                            .flatMap(Acl::bindings)
                            .toList())
                    .all());
        }
        return new Opened(config, provision(settings, config), Optional.of(EmbeddedBroker.guestLogin(workerPassword)));
    }

    static boolean isEmbedded(Settings settings) {
        return !settings.meshConfig().settings().containsKey("bootstrap.servers");
    }

    static MeshConfig configFor(Settings settings, EmbeddedBroker broker) {
        Map<String, String> client = new HashMap<>(settings.meshConfig().settings());
        client.putAll(broker.clientProperties());
        return MeshConfig.of(client);
    }

    static Survey provision(Settings settings, MeshConfig config) {
        return Provisioning.ensure(config, topicOptions(settings));
    }

    /** Kafka's complaint about a malformed login line quotes the word at fault, which may be the password. */
    private static String withoutLogin(String message) {
        return message.contains("JAAS")
                ? "kafka.sasl.jaas.config is missing or malformed; it takes the form"
                        + " <LoginModule> required username=\"...\" password=\"...\";"
                : message;
    }
}
