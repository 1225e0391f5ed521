package dev.meshkeep.orchestrator.world;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.meshkeep.orchestrator.planner.Binding;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.planner.WorkerState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorldFileTest {
    private static final List<ContainerState> WORLD = List.of(
            ContainerState.of("007", "", new Box(32, 0, -32, 64, 64, 64), Hint.parse("x2,seam=0.5")),
            ContainerState.of("no", "höhle/1", new Box(1, 2, 3, 64, 64, 64), Hint.NONE));

    @TempDir
    Path folder;

    private List<ContainerState> read(String name, String text) throws IOException {
        return WorldFile.read(Files.writeString(folder.resolve(name), text));
    }

    @Test
    void readsYamlWithAnchorsAndKeepsIdsAsTyped() throws IOException {
        assertThat(read("world.yml", """
                version: 1
                containers:
                  - &first
                    id: 007
                    centre: [32, 0, -32]
                    size: &cell [64, 64, 64]
                    hint: x2, seam=0.5
                  - {<<: *first, id: no, scope: höhle/1, centre: {x: 1, y: 2, z: 3}, size: *cell, hint: ~}
                """)).isEqualTo(WORLD);
    }

    @Test
    void readsJsonAsWindowsAndPeopleSaveIt() throws IOException {
        assertThat(read("world.json", "\uFEFF" + """
                [ // the harbour
                \t{"id": "007", "center": [32, 0, -3.2E1], "size": 64, "hint": "x2,seam=0.5", "scope": null},
                \t{"id": "no", "scope": "höhle/1", "center": ["1", 2, 3], "size": [64, 64, 64],},
                ]""".replace("\n", "\r\n"))).isEqualTo(WORLD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {id: a, center: [0,0,0], size: 1}                    | duplicate id "a", first used at line 2
            {id: b, center: [0,0,0], size: [1,-1,1]}             | must not be negative
            {id: b, center: [0,0,0], size: 1, hint: dedicatd}    | bad hint "dedicatd"
            {id: b, center: [0,0,0], size: 1, hints: x2}         | no field "hints"
            {id: b, center: [0,0], size: 1}                      | three numbers
            {id: b, center: [0,.nan,0], size: 1}                 | must be a number
            {id: b, center: [0,1e400,0], size: 1}                | within 1e15
            {id: b, center: [0,0,0], centre: [1,1,1], size: 1}   | center is given twice
            {id: "", center: [0,0,0], size: 1}                   | must not be empty
            {id: "b\\e", center: [0,0,0], size: 1}               | control characters
            {id: b, size: 1}                                     | needs the field center
            {id: b, center: [0,0,0], size: *cell}                | no anchor
            {id: b, center: [0,0,0}, size: 1}                    | not YAML
            [[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]                 | deep
            """)
    void aMistakeNamesTheFileTheLineAndTheCause(String entry, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.yaml", "containers:\n- {id: a, center: [0,0,0], size: 1}\n- " + entry))
                .withMessageContainingAll("w.yaml, line 3, column ", cause);
    }

    @Test
    void aNoBreakSpaceNextToAnyColonIsBlamedOnItsOwnLine() {
        String world = """
version: 1
containers:
  - id: a
    center: [0, 0, 0]
    size: 1
  - {id: b, center: [0, 0, 0], size: 1}
""";
        for (int colon = world.indexOf(':'); colon >= 0; colon = world.indexOf(':', colon + 1)) {
            String head = world.substring(0, colon);
            String tail = world.substring(colon + 1);
            for (String text : List.of(head + "\u00a0:" + tail, head + ":\u00a0" + tail.replaceFirst("^ ", ""))) {
                assertThatIllegalArgumentException()
                        .as(text)
                        .isThrownBy(() -> read("w.yaml", text))
                        .withMessageContainingAll("line " + head.split("\n", -1).length + ",", "U+00A0");
            }
        }
    }

    @Test
    void refusesWhatIsNotOneWholeWorld() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.json", ""))
                .withMessageContaining("empty");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.json", "[\n{"))
                .withMessageContaining("line 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.yaml", "[]\n---\n[]"))
                .withMessageContaining("second document");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.yaml", "{version: 2, containers: []}"))
                .withMessageContaining("version 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.json", " ".repeat((64 << 20) + 1)))
                .withMessageContaining("64 MiB");
    }

    @Test
    void refusesEndlessValuesAndAliasesThatMultiply() {
        for (String name : List.of("w.yaml", "w.json")) {
            for (int length : new int[] {4097, 8 << 20}) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> read(name, "[\n\"" + "a".repeat(length) + "\"]"))
                        .withMessageContainingAll("line 2", "at most 4096 characters");
            }
        }
        StringBuilder aliases = new StringBuilder("- &a0 [1]\n");
        for (int i = 0; i < 12; i++) aliases.append("- &a%d [%s]\n".formatted(i + 1, ("*a" + i + ", ").repeat(9)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("w.yaml", aliases.toString()))
                .withMessageContaining("12000000 values");
    }

    @Test
    void aWholeWorldMayStandOnOneLineOfYaml() throws IOException {
        StringBuilder line = new StringBuilder("[");
        for (int i = 0; i < 3000; i++) line.append("{id: c%d, center: [%d, 0, 0], size: 1}, ".formatted(i, i));
        assertThat(read("w.yaml", line + "]")).hasSize(3000);
    }

    @Test
    void anIdIsLimitedInBytes() {
        assertThat(Names.id("é".repeat(256))).hasSize(256);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Names.id("é".repeat(256) + "e"))
                .withMessageContaining("512");
    }

    @Test
    void aSnapshotSurvivesWritingAndReading() throws IOException {
        Snapshot snapshot = new Snapshot(
                List.of(WorkerState.of("w1"), new WorkerState("w\"2", 2.5, WorkerState.Mode.CORDONED, false)),
                List.of(
                        WORLD.get(0).withOwner("w1").withUtilization(1e-7).withMoveTo("w\"2"),
                        WORLD.get(1).withCarrier("007").withPin("w1")),
                List.of(Binding.cohesion(4294967295L, List.of("007", "no")), Binding.portal("door", List.of("no"))),
                List.of(new Hold("no", 4.5)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotWriter.write(snapshot, out);
        assertThat(SnapshotFile.read("live", new ByteArrayInputStream(out.toByteArray())))
                .isEqualTo(snapshot);
    }

    @Test
    void aSnapshotMayNotHoldAContainerThatItLacks() {
        byte[] json =
                "{\"workers\":[],\"containers\":[],\n\"holds\":[{\"container\":\"c9\",\"seconds\":1}]}".getBytes(UTF_8);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SnapshotFile.read("s.json", new ByteArrayInputStream(json)))
                .withMessage("s.json, line 2, column 23: no container has the id \"c9\"");
    }
}
