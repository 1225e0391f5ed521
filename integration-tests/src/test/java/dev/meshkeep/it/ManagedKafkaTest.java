package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.Survey;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.worker.Worker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagedKafkaTest {
    private static EmbeddedBroker broker;

    @BeforeAll
    static void start(@TempDir Path folder) {
        String policy = ManagedPolicy.class.getName();
        broker = EmbeddedBroker.on(folder)
                .set(Map.of(
                        "create.topic.policy.class.name", policy,
                        "alter.config.policy.class.name", policy,
                        "offsets.retention.minutes", "60"))
                .start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aMeshRunsWhereOnlyAFewSettingsMayBeSet(@TempDir Path folder) throws Exception {
        Cli before = doctor("serverless");
        assertThat(before.exit()).as(before.out()).isZero();
        assertThat(before.out())
                .contains("Kafka refuses min.compaction.lag.ms", "--config retention.ms=-1")
                .doesNotContain("--config segment.bytes");
        assertThat(topicsOf("serverless")).isEmpty();

        try (RealMesh mesh = RealMesh.on(broker::clientProperties).with("name", "serverless");
                Games games = new Games()) {
            Worker worker = games.join(Worker.builder(mesh.start().config()).id("w")).mesh;
            games.result(
                    worker.saveNow(games.result(worker.claim(Games.PLAYER, "ada", () -> Piece.carrying(7))), "test"));
            Path copy = folder.resolve("world.jsonl");
            Cli export = Cli.run("export", copy.toString(), "--data=" + mesh.dataFolder());
            assertThat(export.exit()).as(export.err()).isZero();
            assertThat(copy).content().contains("ada");
        }
        Cli after = doctor("serverless");
        assertThat(after.exit()).as(after.out()).isZero();
        assertThat(after.out()).contains("has min.compaction.lag.ms=0");
    }

    @Test
    void onlyTheRefusedAdviceIsLeftOut() {
        MeshConfig config = config("cloud");
        Survey made = Provisioning.ensure(config, TopicOptions.withPartitions(1));

        assertThat(made.setting(config.topics().control(), "segment.bytes")).contains("52428800");
        assertThat(made.setting(config.topics().entities(), "min.compaction.lag.ms"))
                .contains("3600000");
        assertThat(made.setting(config.topics().replies(), "retention.ms"))
                .isNotEqualTo(made.setting(config.topics().layout(), "retention.ms"));
        assertThat(made.setting(config.topics().checkpoints(), "file.delete.delay.ms"))
                .contains("60000");
    }

    @ParameterizedTest
    @CsvSource({"uncompacted, 1MiB, needs cleanup.policy=compact", "serverless-big, 8MiB, a smaller max-state-size"})
    void aRefusedSettingOnWhichAGuaranteeRestsIsNamedAndNothingIsCreated(String name, String size, String cause)
            throws Exception {
        Cli doctor = doctor(name, "--max-state-size=" + size);
        assertThat(doctor.exit()).as(doctor.out()).isOne();
        assertThat(doctor.out()).contains(cause);

        try (RealMesh mesh =
                RealMesh.on(broker::clientProperties).with("name", name).with("max-state-size", size)) {
            assertThatThrownBy(mesh::start).hasMessageContaining(cause);
        }
        assertThat(topicsOf(name)).isEmpty();
    }

    @Test
    void doctorNamesTheVersionAndALoneBrokerThatDoesNotFsyncItsOwnTopics() throws Exception {
        assertThat(doctor("plain").out())
                .containsPattern("version .* Kafka \\d")
                .contains("offsets.retention.minutes=60");
        flushEvery("1000");
        try {
            Cli doctor = await().atMost(Rig.PATIENCE).until(() -> doctor("plain"), run -> run.exit() == 1);
            assertThat(doctor.out()).contains("__transaction_state has 1 replica(s) and no fsync");
        } finally {
            flushEvery("1");
            await().atMost(Rig.PATIENCE).until(() -> doctor("plain").exit() == 0);
        }
    }

    private static void flushEvery(String messages) throws Exception {
        var change =
                new AlterConfigOp(new ConfigEntry("log.flush.interval.messages", messages), AlterConfigOp.OpType.SET);
        try (Admin admin = config("any").admin()) {
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(change)))
                    .all()
                    .get();
        }
    }

    private static List<String> topicsOf(String name) throws Exception {
        try (Admin admin = config(name).admin()) {
            return admin.listTopics().names().get().stream()
                    .filter(config(name).topics().all()::contains)
                    .toList();
        }
    }

    private static MeshConfig config(String name) {
        return MeshConfig.of(broker.clientProperties()).with(MeshConfig.NAME, name);
    }

    private static Cli doctor(String name, String... more) {
        List<String> arguments = new ArrayList<>(List.of("doctor", "--name=" + name));
        broker.clientProperties().forEach((key, value) -> arguments.add("--set=kafka.%s=%s".formatted(key, value)));
        arguments.addAll(List.of(more));
        return Cli.run(arguments.toArray(String[]::new));
    }
}
