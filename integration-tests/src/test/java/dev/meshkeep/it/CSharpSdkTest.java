package dev.meshkeep.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Sdk;
import dev.meshkeep.sidecar.Sidecar;
import dev.meshkeep.sidecar.SidecarSettings;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Runs the C# SDK's own tests and its tutorial, and has it share an entity with a Java worker. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CSharpSdkTest {
    private static final String TOKEN = "the-token-of-this-test";
    private static final Question<Sample.Item, Integer> GIVE =
            MessageType.of("give", Sample.Item.class).answeredWith(Integer.class);

    private final Sdk sdk = Sdk.named("csharp");
    private final List<Program> suites = new ArrayList<>();

    private final List<AutoCloseable> open = new ArrayList<>();
    private Path folder;

    /** A C# process, and the file that takes its output. */
    private record Program(Process process, Path log) {
        String output() throws IOException {
            return new String(Files.readAllBytes(log), UTF_8);
        }

        void awaitLine(String line) {
            Awaitility.await()
                    .atMost(Rig.PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .untilAsserted(() -> assertThat(output()).contains(line));
        }

        void awaitSuccess() throws IOException {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(5))
                    .untilAsserted(
                            () -> assertThat(process.isAlive()).as(output()).isFalse());
            assertThat(process.exitValue()).as(output()).isZero();
        }
    }

    /** The suites mostly wait, so they run beside the other tests. Each counts on getting the containers that it asks for. */
    @BeforeAll
    void startTheSuites(@TempDir Path temporary) throws IOException {
        folder = temporary;
        sdk.build();
        for (String runtime : List.of("dotnet", "mono"))
            suites.add(start(sidecarOf(RealMesh.embedded()), runtime, "Tests"));
    }

    @AfterAll
    void closeAll() throws Exception {
        while (!open.isEmpty()) open.remove(open.size() - 1).close();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void itsOwnTestsPassOnDotnetAndOnMono() throws IOException {
        for (Program suite : suites) suite.awaitSuccess();
    }

    @Test
    void anEntityGoesFromJavaToCSharpAndBackWithAMessageAndAnEdit() throws IOException {
        RealMesh mesh = RealMesh.embedded();
        Sidecar sidecar = sidecarOf(mesh);
        try (Games games = new Games()) {
            Worker java = games.join(Worker.builder(mesh.config())
                            .id("java")
                            .types(Sample.TYPE)
                            .messages(GIVE))
                    .mesh;
            java.listen(new WorkerListener() {});
            Sample sent = games.result(java.claim(Sample.TYPE, "ada", Sample::new));
            Program csharp = start(sidecar, "dotnet", "Tests", "takeover", "ada");
            games.until("the C# game to have checked it", () -> {
                assertThat(csharp.process.isAlive()).as(csharp.output()).isTrue();
                return csharp.output().contains("taken over");
            });

            Sample.Item ring = new Sample.Item(9, "ring", new Sample.Stats((short) 1, false, 2.5));
            assertThat(games.result(java.ask("ada", GIVE, ring))).isEqualTo(3);
            CompletableFuture<Cli> edit = CompletableFuture.supplyAsync(() -> Cli.run(
                    "edit", "ada", "gold+=5", "--data", mesh.dataFolder().toString()));
            games.until("the edit", edit::isDone);
            assertThat(edit.join().err()).isEmpty();
            Sample back = games.result(java.claim(Sample.TYPE, "ada", Sample::new));

            assertThat(back)
                    .isNotSameAs(sent)
                    .usingRecursiveComparison()
                    .ignoringFields("race", "perks", "rank", "bag", "gold", "motto")
                    .isEqualTo(sent);
            assertThat(List.of(back.race, back.perks, back.rank, back.bag.get(2), back.gold, back.motto))
                    .containsExactly(
                            Sample.Race.ORC, Set.of(Sample.Perk.NIGHT_EYES), 3, ring, 105L, "Sample.gold is 105");
            csharp.awaitSuccess();
        }
    }

    @Test
    void theTutorialKeepsItsGoldThroughAKillAndADrain() throws IOException {
        Path world = Files.writeString(
                folder.resolve("world.yaml"), "containers: [{id: harbour, center: [0, 0, 0], size: [64, 64, 64]}]");
        Sidecar sidecar = sidecarOf(RealMesh.embedded().with("world", world.toString()));
        Program ada = start(sidecar, "dotnet", "Tutorial", "ada");
        ada.awaitLine("Crates here: 3");
        ada.awaitLine("Logged in with 0 gold.");
        Program bob = start(sidecar, "dotnet", "Tutorial", "bob");
        ada.process.getOutputStream().write('\n');
        ada.process.getOutputStream().flush();
        ada.awaitLine("Saved with 100 gold.");

        ada.process.destroyForcibly();
        bob.awaitLine("Crates here: 2");
        Program again = start(sidecar, "dotnet", "Tutorial", "ada");
        again.awaitLine("Logged in with 100 gold.");
        bob.process.toHandle().destroy();
        again.awaitLine("Crates here: 2");
        bob.process.onExit().join();
        assertThat(bob.output())
                .as("a drain takes the crates before the process ends")
                .endsWith("Crates here: 0\n");
    }

    @Test
    void thePageShowsExactlyTheTutorialsCode() throws IOException {
        List<String> compiled = new ArrayList<>();
        for (String name : List.of("Entities", "Game", "Program"))
            compiled.add(Files.readString(Path.of("../sdks/csharp/Tutorial", name + ".cs")));
        assertThat(Pattern.compile("```csharp\n(.*?)```", Pattern.DOTALL)
                        .matcher(Files.readString(Path.of("../docs/csharp.md")))
                        .results()
                        .map(block -> block.group(1)))
                .isEqualTo(compiled);
    }

    private Sidecar sidecarOf(RealMesh mesh) {
        // A busy machine must not have a worker declared dead. Those that the tests kill are noticed by their sidecar.
        open.add(mesh.with("worker-timeout", "20s"));
        Sidecar sidecar =
                Sidecar.listen(SidecarSettings.at("tcp:127.0.0.1:0", Map.of(SidecarSettings.TOKEN_VARIABLE, TOKEN)));
        open.add(sidecar);
        return sidecar.serve(mesh.start().config());
    }

    private Program start(Sidecar sidecar, String runtime, String project, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "ops/with-dotnet", runtime, "sdks/csharp/target/bin/%s/release/%s.dll".formatted(project, project)));
        words.addAll(List.of(arguments));
        Path log = Files.createTempFile(folder, runtime, ".log");
        ProcessBuilder command = sdk.command(words).redirectErrorStream(true).redirectOutput(log.toFile());
        command.environment()
                .putAll(Map.of(
                        SidecarSettings.ADDRESS_VARIABLE, sidecar.address(), SidecarSettings.TOKEN_VARIABLE, TOKEN));
        Process process = command.start();
        open.add(() -> process.destroyForcibly().waitFor());
        return new Program(process, log);
    }
}
