package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.ledger.Findings;
import dev.meshkeep.lab.drill.load.DrillWorkers;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.Main;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.data.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Workers as real processes. */
class WorkerProcessesTest {
    @Test
    void sigtermDrainsAWorkerAndLosesNoChangeAtAll() {
        Workload workload = new Workload(6, 300, 0.5, 5, 5);
        try (Rig rig = new Rig();
                RealMesh mesh = RealMesh.embedded()
                        .with("world", workload.writeWorld(rig))
                        .with("worker-timeout", "1h")
                        .start()) {
            DrillWorkers crew =
                    new DrillWorkers(rig, new DataFolder(mesh.dataFolder()).clientProperties(), workload).muster(2);
            DrillWorkers.Hand leaving = crew.busiest();
            crew.play();
            rig.await("play", () -> leaving.account().trades() > 0);

            leaving.process().stop();
            Findings findings = crew.check(StoreClient.of(mesh.url(), mesh.adminToken()));

            assertThat(findings.examples()).isEmpty();
            assertThat(findings.lost()).isEmpty();
            assertThat(leaving.account().held()).as("what it did not hand over").isEmpty();
            assertThat(crew.held()).isEqualTo(workload.entities());
        }
    }

    @Test
    void theFailoverDrillEndsWithItsFiguresAsJson() throws IOException {
        Set<ProcessHandle> before = children();

        Cli drill = Cli.run(
                "drill",
                "failover",
                "--quick",
                "--json",
                "--entities",
                "600",
                "--containers",
                "12",
                "--workers",
                "2",
                "--dormant",
                "1000");

        assertThat(drill.exit()).as(drill.err()).isZero();
        JsonNode result = Json.MAPPER.readTree(drill.out());
        assertThat(result.required("restored").asInt()).isPositive();
        assertThat(result.required("changes").asInt()).isPositive();
        assertThat(Stream.of("recoverySeconds", "timeoutSeconds", "lossWindowMs"))
                .allMatch(name -> result.required(name).asDouble() > 0);
        assertThat(Stream.of("lostAcknowledged", "duplicates", "missing"))
                .allMatch(name -> result.required(name).asInt() == 0);
        assertNoneLeftBut(before);
    }

    @Test
    void theDemoShowsARecoveryAndLeavesNothingBehindWhenItIsKilled() {
        try (Rig rig = new Rig()) {
            List<String> lines = new CopyOnWriteArrayList<>();
            List<String> arguments =
                    List.of("demo", "--kill-after", "1", "--port", Integer.toString(Loopback.freePort()));
            Child demo = rig.launch("demo", Rig.SMALL_JVM, Main.class, arguments, lines::add);
            rig.reaches(
                    Rig.PATIENCE.multipliedBy(3), () -> lines.stream().anyMatch(line -> line.contains("until Ctrl-C")));
            List<ProcessHandle> started =
                    ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();
            String said = String.join("\n", lines);
            assertThat(said)
                    .contains("/#code=", "were alive again after", " 0 confirmed trades were lost", "until Ctrl-C");
            Path data = Path.of(said.replaceFirst("(?s).*--data (\\S+),.*", "$1"));
            assertThat(data).isDirectory();

            demo.kill();

            assertThat(started).hasSizeGreaterThanOrEqualTo(3);
            rig.await("its processes to end", () -> started.stream().noneMatch(WorkerProcessesTest::runs));
            rig.await("its folder to go", () -> Files.notExists(data));
        }
    }

    @Test
    void aSizeOutOfRangeIsRefusedBeforeAnythingStarts() {
        assertThat(Cli.run("drill", "failover", "--workers", "1").err()).contains("from 2 to 16");
        assertThat(Cli.run("drill", "failover", "--entities", "5").err()).contains("from 300");
        assertThat(Cli.run("demo", "--seconds", "-1").err()).contains("--seconds must be from 0");
    }

    /** A process that has ended and that nobody has reaped yet has no command. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static Set<ProcessHandle> children() {
        return ProcessHandle.current().descendants().collect(Collectors.toSet());
    }

    private static void assertNoneLeftBut(Set<ProcessHandle> before) {
        await().atMost(Rig.PATIENCE).untilAsserted(() -> assertThat(children()).isSubsetOf(before));
    }
}
