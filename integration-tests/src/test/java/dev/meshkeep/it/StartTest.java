package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.server.data.DataFolder;
import dev.meshkeep.server.data.DiskWatch;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
    @TempDir
    private Path temporary;

    @Test
    void theWorldAndTheCredentialsSurviveAKillAndNoSecretIsPrinted() throws Exception {
        DataFolder folder = new DataFolder(temporary.resolve("data"));
        Path log = temporary.resolve("log");
        ProcessBuilder start = ChildJvm.command(
                        List.of("-XX:TieredStopAtLevel=1"),
                        Main.class,
                        "start",
                        "--data=" + folder.root(),
                        "--port=" + Loopback.freePort(),
                        "--kafka-port=" + Loopback.freePort())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        ServiceClient client;
        String properties;
        try (ChildJvm first = ChildJvm.start(start)) {
            awaitReady(first, log);
            client = new ServiceClient(
                    URI.create(Files.readString(folder.url()).strip()),
                    Files.readString(folder.token()).strip());
            client.post(
                    "/api/store/save", Map.of("records", List.of(Map.of("key", "crate", "epoch", 1, "name", "oak"))));
            properties = Files.readString(folder.clientProperties());
            MeshConfig worker = MeshConfig.load(folder.clientProperties());
            try (Admin admin = worker.admin()) {
                assertThatThrownBy(() -> KafkaFutures.await(
                                admin.describeTopics(List.of(worker.topics().entities()))
                                        .allTopicNames()))
                        .isInstanceOf(TopicAuthorizationException.class);
            }

            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.root())))
                    .isEqualTo("rwx------");
            assertRefused(
                    start("--data", folder.root().toString()),
                    "in use by process " + first.process().pid());
        }
        try (ChildJvm second = ChildJvm.start(start)) {
            awaitReady(second, log);
            assertThat(client.get("/api/store/record?key=crate")
                            .at("/record/name")
                            .asText())
                    .isEqualTo("oak");
            assertThat(folder.clientProperties()).hasContent(properties);
            assertThat(Cli.run("doctor", "--data", folder.root().toString()).exit())
                    .isZero();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Cli.run("status", "--data", folder.root().toString())
                            .out()
                            .contains("1 entit"));
            second.stop();
        }
        assertThat(folder.url()).doesNotExist();
        assertThat(Files.readString(log)).doesNotContain("ERROR", "\tat ");
        for (Path secret :
                List.of(folder.token(), folder.workerToken(), folder.kafkaPassword(), folder.workerKafkaPassword())) {
            assertThat(Files.readString(log))
                    .doesNotContain(Files.readString(secret).strip());
        }
    }

    @Test
    void eachMistakeTakesOneLine() throws IOException {
        String data = "--data=" + temporary.resolve("data");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = taken.getLocalPort();
            assertRefused(
                    Cli.run("start", data, "--port=" + port, "--kafka-port=0"), "HTTP on 127.0.0.1, port " + port);
            assertRefused(
                    Cli.run("start", data, "--port=0", "--kafka-port=" + port), "Kafka on 127.0.0.1, port " + port);
        }
        Path world =
                Files.writeString(temporary.resolve("world.yaml"), "containers:\n  - id: a\n    centr: [0, 0, 0]\n");
        assertRefused(start(data, "--world=" + world), "world.yaml");
        assertRefused(start(data, "--world=" + temporary.resolve("absent.yaml")), "absent.yaml");
        assertRefused(start("--data=" + world), "a file of that name exists");
        assertRefused(start(data, "--disk-reserve=1000TiB"), "is full");
        assertRefused(start(data, "--database=mysql://me:hunter2@127.0.0.1/world"), "database must be");
        assertRefused(start(data, "--roles=postgres"), "needs a database");
        assertRefused(start(data, "--roles=orchestrator"), "MESHKEEP_TOKEN");
        assertRefused(start(data, "--tls.keystore=" + world), "tls.keystore");
        assertRefused(start(data, "--set=kafka.acks=0"), "acks=0");
        assertRefused(
                start(
                        data,
                        "--bootstrap-servers=127.0.0.1:" + Loopback.freePort(),
                        "--set=kafka.security.protocol=SASL_PLAINTEXT",
                        "--set=kafka.sasl.jaas.config=Module required password hunter2;"),
                "malformed");
        assertRefused(start(data, "--tokn=hunter2"), "--tokn");
        assertRefused(start(data, "--partitons=3"), "--partitions");
        assertRefused(Cli.run("status", data), "no service runs");
    }

    @Test
    void aDiskThatFillsWhileTheServiceRunsIsReported() throws Exception {
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        Path folder = temporary.resolve("data");
        try (DiskWatch watch = new DiskWatch(folder, Long.MAX_VALUE, reported::complete)) {
            Files.createDirectory(folder);
            assertThat(reported.get(1, TimeUnit.MINUTES)).hasMessageContainingAll(folder.toString(), "is full");
        }
    }

    @Test
    void aShorterHistoryWindowMakesRoomOnAFullDisk() throws Exception {
        // Nothing else writes to this disk. It may forbid running programs, so RocksDB is loaded from another.
        StoreService.prepare(StoreSettings.in(temporary));
        Path data = Files.createTempDirectory(Path.of("/dev/shm"), "meshkeep");
        Janitor janitor = Janitor.removing(data);
        try {
            writeHistory(new DataFolder(data).kafka(), 24);
            long reserveMiB = (data.toFile().getUsableSpace() >> 20) + 8;
            Settings shorter = Settings.of(Map.of(
                    "data", data.toString(),
                    "port", "0",
                    "kafka-port", "0",
                    "disk-reserve", reserveMiB + "MiB",
                    "history-window", "1s"));

            try (Service service = Service.start(shorter)) {
                assertThat(service.awaitReady(Duration.ofMinutes(2))).isTrue();
            }
        } finally {
            janitor.runNow();
        }
    }

    private static void writeHistory(Path kafka, int mebibytes) {
        try (EmbeddedBroker broker = EmbeddedBroker.on(kafka).start()) {
            MeshConfig config = MeshConfig.of(broker.clientProperties());
            Provisioning.ensure(config, TopicOptions.withPartitions(1));
            String topic = config.topics().entities();
            try (Admin admin = config.admin();
                    Producer<byte[], byte[]> producer = config.producer(Map.of())) {
                var smallSegments =
                        new AlterConfigOp(new ConfigEntry("segment.bytes", "1048576"), AlterConfigOp.OpType.SET);
                KafkaFutures.await(admin.incrementalAlterConfigs(
                                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(smallSegments)))
                        .all());
                // Removals of one long key: they take room, compact to one, and mean nothing to the store.
                byte[] key = "k".repeat(128 << 10).getBytes(UTF_8);
                for (int i = 0; i < 8 * mebibytes; i++)
                    KafkaFutures.await(producer.send(new ProducerRecord<>(topic, key, null)));
            }
        }
    }

    private static Cli start(String... options) {
        return Cli.run(Stream.concat(Stream.of("start", "--port=0", "--kafka-port=0"), Stream.of(options))
                .toArray(String[]::new));
    }

    private static void assertRefused(Cli run, String cause) {
        assertThat(run.exit()).isNotZero();
        assertThat(run.err())
                .startsWith("meshkeep: ")
                .contains(cause)
                .hasLineCount(1)
                .doesNotContain("hunter2");
    }

    private static void awaitReady(ChildJvm service, Path log) throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        !service.process().isAlive() || Files.readString(log).contains("is ready"));
        assertThat(Files.readString(log)).contains("is ready");
    }
}
