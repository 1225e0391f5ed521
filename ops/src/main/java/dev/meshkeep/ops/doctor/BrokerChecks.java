package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.server.common.MetadataVersion;

/** Checks the brokers' version, and those of their settings that a mesh relies on and cannot choose. */
final class BrokerChecks {
    private static final String SETTINGS = "broker settings";
    private static final long SESSION_TIMEOUT_MS = 6_000;
    private static final long TRANSACTION_TIMEOUT_MS = 30_000;
    private static final long OFFSETS_KEPT_MINUTES = Duration.ofDays(7).toMinutes();
    private static final Set<String> LOSING_MARKERS = Set.of("4.3", "4.4");

    private final Admin admin;
    private final AdminScript script;
    private final Consumer<Finding> findings;
    private final Consumer<String> commands;

    /** Brokers mostly share their settings, and so their faults. */
    private final Set<Finding> faults = new LinkedHashSet<>();

    BrokerChecks(Admin admin, AdminScript script, Consumer<Finding> findings, Consumer<String> commands) {
        this.admin = admin;
        this.script = script;
        this.findings = findings;
        this.commands = commands;
    }

    void checkVersion(boolean embedded) {
        try {
            KafkaFutures.await(admin.listTransactions().all());
            SupportedVersionRange levels = KafkaFutures.await(
                            admin.describeFeatures().featureMetadata())
                    .supportedFeatures()
                    .get(MetadataVersion.FEATURE_NAME);
            findings.accept(ofVersion(Optional.ofNullable(levels).map(SupportedVersionRange::maxVersion), embedded));
        } catch (UnsupportedVersionException | AuthorizationException e) {
            findings.accept(Finding.warning(
                    "version", "the brokers do not answer as Kafka 3.0 does; the store needs 2.5 or later"));
        }
    }

    /** A broker tells its release only by the newest metadata that it knows, and its patch level not at all. */
    static Finding ofVersion(Optional<Short> level, boolean embedded) {
        Optional<String> release = Arrays.stream(MetadataVersion.VERSIONS)
                .filter(known -> level.equals(Optional.of(known.featureLevel())))
                .map(MetadataVersion::shortVersion)
                .findAny();
        if (release.isEmpty()) return Finding.ok("version", "Kafka 3.0 or later; the brokers do not say which");
        return LOSING_MARKERS.contains(release.get()) && !embedded
                ? Finding.warning(
                        "version",
                        "Kafka %s; 4.3.0 to 4.3.2 and 4.4.0 can leave a transaction open for good (KAFKA-20734)"
                                .formatted(release.get()))
                : Finding.ok("version", "Kafka " + release.get());
    }

    void checkSettings() {
        Collection<Node> brokers = KafkaFutures.await(admin.describeCluster().nodes());
        List<Config> seen = new ArrayList<>();
        try {
            brokers.forEach(broker -> seen.add(settingsOf(ConfigResource.Type.BROKER, broker.idString())));
        } catch (ApiException hidden) {
            faults.add(Finding.warning(SETTINGS, "this client cannot see them; check those that docs/kafka.md lists"));
        }
        seen.forEach(this::checkBroker);
        checkInternal(Topic.GROUP_METADATA_TOPIC_NAME, "offsets.topic.replication.factor", seen, brokers.size());
        checkInternal(
                Topic.TRANSACTION_STATE_TOPIC_NAME, "transaction.state.log.replication.factor", seen, brokers.size());
        if (faults.isEmpty()) findings.accept(Finding.ok(SETTINGS, "those that the brokers report will do"));
        faults.forEach(findings);
    }

    private void checkBroker(Config broker) {
        when(broker, "group.min.session.timeout.ms", least -> least > SESSION_TIMEOUT_MS)
                .ifPresent(setting -> problem(setting + ", and the service needs " + SESSION_TIMEOUT_MS));
        when(broker, "transaction.max.timeout.ms", most -> most < TRANSACTION_TIMEOUT_MS)
                .ifPresent(setting -> problem(setting + ", and the service needs " + TRANSACTION_TIMEOUT_MS));
        when(broker, "offsets.retention.minutes", minutes -> minutes < OFFSETS_KEPT_MINUTES)
                .ifPresent(setting -> faults.add(
                        Finding.warning(SETTINGS, setting + "; a mesh that is stopped for longer reports lost input")));
        if (value(broker, "log.cleaner.enable").equals(Optional.of("false"))) {
            faults.add(Finding.warning(SETTINGS, "log.cleaner.enable=false, so old and erased versions stay for ever"));
        }
    }

    /** A commit is only as safe as Kafka's own record of it. Until that topic exists, the brokers' defaults count. */
    private void checkInternal(String topic, String replicasKey, List<Config> brokers, int brokerCount) {
        try {
            int replicas = KafkaFutures.await(
                            admin.describeTopics(List.of(topic)).allTopicNames())
                    .values()
                    .stream()
                    .mapToInt(found -> found.partitions().get(0).replicas().size())
                    .sum();
            Config settings = settingsOf(ConfigResource.Type.TOPIC, topic);
            if (replicas < 3) {
                when(settings, "flush.messages", count -> count > 1).ifPresent(setting -> {
                    notFlushed(topic, replicas);
                    commands.accept(script.set(topic, "flush.messages", "1"));
                });
            }
        } catch (UnknownTopicOrPartitionException | AuthorizationException unseen) {
            for (Config broker : brokers) {
                when(broker, replicasKey, replicas -> replicas > brokerCount)
                        .ifPresent(
                                setting -> problem("%s, and only %d broker(s) are up".formatted(setting, brokerCount)));
                long replicas = value(broker, replicasKey).map(Long::parseLong).orElse(3L);
                when(broker, "log.flush.interval.messages", count -> count > 1 && replicas < 3)
                        .ifPresent(setting -> notFlushed(topic, replicas));
            }
        }
    }

    private void notFlushed(String topic, long replicas) {
        problem(("%s has %d replica(s) and no fsync, so a power cut can undo a commit;"
                        + " set log.flush.interval.messages=1 on the brokers")
                .formatted(topic, replicas));
    }

    private void problem(String detail) {
        faults.add(Finding.problem(SETTINGS, detail));
    }

    private Config settingsOf(ConfigResource.Type type, String name) {
        return KafkaFutures.await(admin.describeConfigs(List.of(new ConfigResource(type, name)))
                        .all())
                .values()
                .iterator()
                .next();
    }

    /** The setting with its value, if it is reported and is wrong. */
    private static Optional<String> when(Config settings, String key, LongPredicate isWrong) {
        return value(settings, key)
                .filter(text -> isWrong.test(Long.parseLong(text)))
                .map(text -> key + "=" + text);
    }

    private static Optional<String> value(Config settings, String key) {
        return Optional.ofNullable(settings.get(key)).map(ConfigEntry::value);
    }
}
