package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Real processes whose clocks libfaketime sets, while they play. */
class ClockTest {
    private static final Workload WORKLOAD = new Workload(4, 200, 0.5, 10, 5);

    @AutoClose
    private final Rig rig = new Rig();

    private final List<Child> faked = new ArrayList<>();

    /** A process that is killed leaves these behind, and libfaketime fails in the next one with its number. */
    @AfterEach
    void removeSharedMemory() throws IOException {
        for (Child process : faked) {
            Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + process.pid()));
            Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + process.pid()));
        }
    }

    @Test
    void noWrongClockStopsPlayOrExpiresAnything() throws Exception {
        setClock("service", "+2h");
        setClock("w1", "+2h");
        ServiceProcess service = rig.service(
                        "service", Map.of("world", WORKLOAD.writeWorld(rig), "worker-timeout", "20s"), Rig.SMALL_JVM)
                .awaitReady();
        faked.add(service.process());
        // While it is idle, no record ends a wait whose timer has stopped.
        setBack(service);
        MeshConfig config = MeshConfig.load(service.folder().serviceLogin());
        DrillWorkers crew = new DrillWorkers(rig, service.folder().clientProperties(), WORKLOAD).muster(2);
        crew.running().forEach(hand -> faked.add(hand.process()));
        crew.play();
        awaitPlay(crew);

        try (LogReader log = new LogReader(config);
                Admin admin = config.admin()) {
            var eagerCleaner =
                    new AlterConfigOp(new ConfigEntry("log.cleaner.backoff.ms", "100"), AlterConfigOp.OpType.SET);
            KafkaFutures.await(admin.incrementalAlterConfigs(
                            Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(eagerCleaner)))
                    .all());
            List<TopicPartition> entities = log.partitionsOf(config.topics().entities());
            Map<TopicPartition, Long> beforeTheLeap = log.stableEnds(entities);
            long history = count(log, beforeTheLeap);

            setClock("service", "+3d");
            rig.await("the broker's clock to leap", () -> isAheadByADay(config));
            awaitPlay(crew);

            setClock("w1", "+0");
            setBack(service);
            awaitPlay(crew);

            assertThat(count(log, beforeTheLeap))
                    .as("versions from before the leap")
                    .isEqualTo(history);
            assertThat(log.starts(log.partitionsOf(config.topics().replies())).values())
                    .containsOnly(0L);
        }
        // A restarted broker has new leader epochs, which a client learns only if its timers run.
        faked.add(service.restart().awaitReady().process());
        awaitPlay(crew);
        assertThat(crew.check(service.store()).examples()).isEmpty();
        assertThat(crew.running()).allMatch(hand -> hand.account().deaths() == 0);
        new ServiceClient(service.url(), service.adminToken()).get("/readyz");
    }

    private void setBack(ServiceProcess service) throws IOException {
        long before = restarts();
        setClock("service", "+0");
        rig.await("the service to notice", () -> restarts() > before);
        rig.read(() -> service.store().count());
    }

    private void setClock(String process, String offset) throws IOException {
        Path file = rig.folder().resolve(process + ".clock");
        Files.move(rig.write("draft", offset + "\n"), file, StandardCopyOption.ATOMIC_MOVE);
        rig.setEnvironment(
                process,
                Map.of(
                        "LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1",
                        "FAKETIME_TIMESTAMP_FILE", file.toString(),
                        "FAKETIME_CACHE_DURATION", "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                        "NO_FAKE_STAT", "1"));
    }

    private void awaitPlay(DrillWorkers crew) {
        for (DrillWorkers.Hand hand : crew.running()) {
            long wanted = hand.account().trades() + 10;
            rig.await(hand.id() + " to trade", () -> hand.account().trades() >= wanted);
        }
    }

    private static boolean isAheadByADay(MeshConfig config) {
        try (Requester requester = Requester.open(config)) {
            return requester.logTime().join() - System.currentTimeMillis()
                    > Duration.ofDays(1).toMillis();
        }
    }

    private static long count(LogReader log, Map<TopicPartition, Long> ends) {
        LongAdder records = new LongAdder();
        log.read(log.starts(ends.keySet()), ends, record -> records.increment());
        return records.sum();
    }

    private long restarts() {
        try {
            return Files.readAllLines(rig.folder().resolve("service.log")).stream()
                    .filter(line -> line.contains("clock was set back"))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
