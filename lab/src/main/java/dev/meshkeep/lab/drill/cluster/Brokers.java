package dev.meshkeep.lab.drill.cluster;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;

/** Three brokers, each a controller too and a process of its own. They are numbered from 0. */
final class Brokers implements AutoCloseable {
    static final int COUNT = 3;

    /** The embedded broker is tuned, and a cluster that someone else runs is not. These are Kafka's defaults. */
    private static final Map<String, String> STOCK_TIMEOUTS = Map.of(
            "broker.session.timeout.ms",
            "9000",
            "controlled.shutdown.enable",
            "true",
            "broker.heartbeat.interval.ms",
            "2000",
            "group.min.session.timeout.ms",
            "6000",
            "add.partitions.to.txn.retry.backoff.ms",
            "20",
            "log.retention.check.interval.ms",
            "300000",
            "log.flush.offset.checkpoint.interval.ms",
            "60000",
            "group.initial.rebalance.delay.ms",
            "3000",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms",
            "10000");

    private static final Map<String, String> REPLICATED = Map.of(
            "log.flush.interval.messages", Long.toString(Long.MAX_VALUE),
            "offsets.topic.replication.factor", "3",
            "offsets.topic.num.partitions", "3",
            "transaction.state.log.replication.factor", "3",
            "transaction.state.log.min.isr", "2",
            "transaction.state.log.num.partitions", "3");

    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private final Rig rig;
    private final String host;
    private final List<Path> plans = new ArrayList<>();
    private final Map<Integer, Child> processes = new HashMap<>();
    private final Set<Integer> ready = ConcurrentHashMap.newKeySet();
    private final Map<String, String> client;
    private final Admin admin;

    /** Returns once all take requests. */
    Brokers(Rig rig, Hosts hosts) {
        this.rig = rig;
        host = hosts.add(IntStream.range(0, COUNT).mapToObj(Brokers::name).toList());
        String password = Secrets.generate();
        String clusterId = Uuid.randomUuid().toString();
        List<Integer> ports = Stream.generate(Loopback::freePort).limit(COUNT).toList();
        List<String> controllers =
                Stream.generate(() -> address(Loopback.freePort())).limit(COUNT).toList();
        String voters = IntStream.range(0, COUNT)
                .mapToObj(id -> id + "@" + controllers.get(id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < COUNT; id++) {
            Map<String, String> settings = new HashMap<>(STOCK_TIMEOUTS);
            settings.putAll(REPLICATED);
            settings.put("node.id", Integer.toString(id));
            settings.put("controller.quorum.voters", voters);
            settings.put(
                    "listeners", "CLIENT://%s,CONTROLLER://%s".formatted(address(ports.get(id)), controllers.get(id)));
            String folder = rig.folder().resolve(name(id)).toString();
            var plan = new ClusterBroker.Plan(folder, clusterId, ports.get(id), password, settings);
            plans.add(
                    rig.write(name(id) + ".json", Json.MAPPER.valueToTree(plan).toString()));
            start(id);
        }
        rig.await("the brokers to start", () -> ready.size() == COUNT);
        client = new HashMap<>(EmbeddedBroker.clientProperties(ports.get(0), password));
        client.put("bootstrap.servers", ports.stream().map(this::address).collect(Collectors.joining(",")));
        admin = MeshConfig.of(client).admin();
        rig.await(
                "the brokers to know each other",
                () -> KafkaFutures.await(admin.describeCluster().nodes()).size() == COUNT);
    }

    /** The settings of a service that uses these brokers. */
    Map<String, String> serviceSettings() {
        Map<String, String> settings = new HashMap<>();
        client.forEach((key, value) -> settings.put("kafka." + key, value));
        settings.put("worker-jaas-config", client.getOrDefault("sasl.jaas.config", ""));
        return settings;
    }

    Child process(int id) {
        return Objects.requireNonNull(processes.get(id));
    }

    void start(int id) {
        ready.remove(id);
        List<String> arguments = List.of(plans.get(id).toString());
        processes.put(id, rig.launch(name(id), Rig.SMALL_JVM, ClusterBroker.class, arguments, line -> {
            if (line.equals(ClusterBroker.READY)) ready.add(id);
        }));
    }

    /** The broker that leads a topic's first partition. */
    int leaderOf(String topic) {
        return partitionsOf(Set.of(topic)).findFirst().orElseThrow().leader().id();
    }

    /** Waits until every replica is in sync, and gives each broker its partitions back, as Kafka does after minutes. */
    void awaitWhole() {
        rig.await("every replica to be in sync", () -> {
            rig.pass(LOOK_EVERY);
            return ready.size() == COUNT && isInSync();
        });
        KafkaFutures.await(admin.electLeaders(ElectionType.PREFERRED, null).partitions());
    }

    private boolean isInSync() {
        try {
            Set<String> topics = KafkaFutures.await(
                    admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
            return partitionsOf(topics).allMatch(partition -> partition.isr().size() == COUNT);
        } catch (KafkaException notYet) {
            return false;
        }
    }

    private Stream<TopicPartitionInfo> partitionsOf(Set<String> topics) {
        return KafkaFutures.await(admin.describeTopics(topics).allTopicNames()).values().stream()
                .flatMap(topic -> topic.partitions().stream());
    }

    static String name(int id) {
        return "broker" + id;
    }

    private String address(int port) {
        return host + ":" + port;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
