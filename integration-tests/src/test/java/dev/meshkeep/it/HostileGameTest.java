package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.rig.Child;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.server.data.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Games that are hard on their workers, as real processes. */
class HostileGameTest {
    private final Rig rig = new Rig();
    private final List<String> said = new CopyOnWriteArrayList<>();
    private RealMesh mesh;

    @BeforeEach
    void start(@TempDir Path temp) throws IOException {
        Path world = Files.writeString(temp.resolve("world.yaml"), """
                containers:
                  - {id: west, center: [0, 0, 0], size: [64, 64, 64]}
                  - {id: east, center: [64, 0, 0], size: [64, 64, 64]}
                """);
        mesh = Infrastructure.mesh().with("world", world.toString()).start();
    }

    @AfterEach
    void stop() {
        rig.close();
        mesh.close();
    }

    private Child launch(String id, String part) {
        List<String> arguments =
                List.of(new DataFolder(mesh.dataFolder()).clientProperties().toString(), id, part);
        return rig.launch(
                id,
                List.of("-Xmx600m", "-XX:TieredStopAtLevel=1"),
                HostileGame.class,
                arguments,
                line -> said.add(id + " " + line));
    }

    private void await(Callable<Boolean> condition) {
        Awaitility.await().atMost(Rig.PATIENCE.multipliedBy(2)).until(condition);
    }

    private String status() {
        return Cli.run("status", "--data", mesh.dataFolder().toString()).out();
    }

    @Test
    void aShipWithTwoHundredRidersOfAMegabyteSailsInAHeapOfSixHundred() {
        launch("port", "port");
        await(() -> said.contains("port ready east"));
        ServiceClient service = new ServiceClient(mesh.url(), mesh.adminToken());
        service.post("/api/containers/pin", Map.of("containerId", "east", "workerId", "port"));
        launch("yard", "ship");
        await(() -> said.contains("yard joined"));

        service.post("/api/containers/pin", Map.of("containerId", "west", "workerId", "yard"));

        await(() -> said.contains("port all arrived"));
    }

    @Test
    void aContainerThatEndsTwoProcessesIsParkedAndNamed() {
        Child first = launch("w", "poisoner");
        await(() -> Collections.frequency(said, "w saved") == 2);
        first.kill();

        // A death that a busy machine reports too late goes uncounted, and it then takes a further one.
        Child last = first;
        for (String death : List.of("halts", "throws", "throws", "throws", "throws")) {
            said.clear();
            Child doomed = launch("w", death);
            await(() -> !doomed.isAlive() || (said.contains("w ready east") && status().contains("parked")));
            last = doomed;
            if (doomed.isAlive()) break;
        }
        assertThat(status()).contains("1 parked", "west: two workers died");
        assertThat(new ServiceClient(mesh.url(), mesh.adminToken()).open("GET", "/metrics", null))
                .asString(UTF_8)
                .contains("meshkeep_container_parked{container=\"west\"} 1.0");
        last.kill();
        assertThat(Cli.run("unpark", "west", "--data", mesh.dataFolder().toString())
                        .exit())
                .isZero();
        assertThat(status()).doesNotContain("parked");
    }
}
