package dev.meshkeep.orchestrator.world;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import dev.meshkeep.orchestrator.planner.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged input is either refused with its place, or understood well enough to be written back and planned. */
class FuzzTest {
    private static final int CASES = Integer.getInteger("fuzz.cases", 2000);
    private static final Pattern WORD = Pattern.compile("[\\w.]+");
    private static final List<String> PIECES = List.of(
            "0",
            "-1",
            "-0",
            ".5",
            "1e15",
            "1e-320",
            "-1e-400",
            "1e400",
            "1e9999999999",
            "1000000",
            "0.001",
            "NaN",
            "null",
            "~",
            "true",
            "c0",
            "c1",
            "c2",
            "w1",
            "w2",
            "draining",
            "dedicated",
            "x",
            "seam=",
            "group=",
            "=",
            ",",
            ":",
            ": ",
            "- ",
            "? ",
            "[",
            "]",
            "{",
            "}",
            "\"",
            "'",
            "\\",
            "\\u",
            "\\ud800",
            "\\UFFFFFFFF",
            "\ud800",
            "\0",
            "\u00e9",
            "\ufeff",
            "\n",
            "\t",
            " ",
            "#",
            "/*",
            "&a ",
            "*a",
            "<<: ",
            "!!set ",
            "!%",
            "|9",
            "\n---\n",
            "\n%YAML 1.",
            "g".repeat(250),
            "9".repeat(990));

    private static final String WORLD = """
            version: 1
            containers:
              - &a
                id: c0
                center: [32, 0, 32]
                size: [64, 64, 64]
                hint: "x2,seam=0.5"
              - {<<: *a, id: c1, scope: cave, center: {x: 96, y: 0, z: 32}, size: 64}
            """;

    private static final String SNAPSHOT = """
            {"workers": [{"id": "w1", "capacity": 2}, {"id": "w2", "state": "active", "measured": true}],
             "containers": [
              {"id": "c0", "center": [32, 0, 32], "size": 64, "hint": "x2,group=g", "owner": "w1", "utilization": 0.5},
              {"id": "c1", "center": [96, 0, 32], "size": [64, 64, 64], "owner": "w1", "movingTo": "w2"},
              {"id": "c2", "center": [0, 0, 0], "size": 0, "carrier": "c0", "pinnedTo": "w2", "utilization": 0.1}],
             "cohesion": [{"group": 7, "containers": ["c0", "c1"]}],
             "portals": [{"name": "door", "containers": ["c2"]}],
             "holds": [{"container": "c0", "seconds": 4}]}
            """;

    @Test
    void aHintIsRefusedOrSurvivesBeingWritten() throws IOException {
        fuzz("x2,group=keep,seam=0.5,dedicated", "(?s)bad hint \".*|a hint has at most .*", text -> {
            Hint hint = Hint.parse(text);
            // Hints travel between orchestrators as UTF-8 text.
            return () -> assertThat(Hint.parse(new String(hint.toString().getBytes(UTF_8), UTF_8)))
                    .isEqualTo(hint);
        });
    }

    @Test
    void aWorldIsRefusedAtAPlaceOrIsPlanned(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("w.yaml");
        fuzz(WORLD, refusalOf(file.toString()), text -> {
            List<ContainerState> world = WorldFile.read(Files.write(file, text.getBytes(UTF_8)));
            return () -> checkUsable(new Snapshot(List.of(), world, List.of(), List.of()).withMoreWorkers(2));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.json", "s.yaml"})
    void aSnapshotIsRefusedAtAPlaceOrIsPlanned(String name) throws IOException {
        fuzz(SNAPSHOT, refusalOf(name), text -> {
            Snapshot snapshot = SnapshotFile.read(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
            return () -> checkUsable(snapshot);
        });
    }

    /** One line, with a place unless the bytes are not text at all. */
    private static String refusalOf(String name) {
        return "(?d)" + Pattern.quote(name) + ", line \\d+, column -?\\d+: .+|cannot read .*(UTF-|UCS-4).*";
    }

    private static void checkUsable(Snapshot snapshot) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotWriter.write(snapshot, out);
        Snapshot again = SnapshotFile.read("again", new ByteArrayInputStream(out.toByteArray()));
        Planner planner = new Planner(PlannerSettings.DEFAULTS);
        assertThat(planner.settle(again)).isEqualTo(planner.settle(snapshot));
        if (snapshot.workers().isEmpty()) return;
        assertThat(snapshot.after(planner.plan(snapshot).moves()).containers())
                .allMatch(container -> container.owner() != null || container.movingTo() != null);
    }

    private interface Check {
        void run() throws IOException;
    }

    private interface Parser {
        /** Throws if the text is refused, and otherwise returns what must hold for the result. */
        Check parse(String text) throws IOException;
    }

    private static void fuzz(String sample, String refusal, Parser parser) throws IOException {
        int accepted = 0;
        for (int seed = 0; seed < CASES; seed++) {
            String text = damage(sample, new Random(seed * 0x9E3779B97F4A7C15L));
            try {
                if (isAccepted(text, refusal, parser)) accepted++;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed %d: %s%n%s".formatted(seed, e, text), e);
            }
        }
        assertThat(accepted).as("inputs that were accepted").isBetween(CASES / 50, CASES - CASES / 50);
    }

    private static boolean isAccepted(String text, String refusal, Parser parser) throws IOException {
        Check check;
        try {
            check = parser.parse(text);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageMatching(refusal);
            return false;
        }
        check.run();
        return true;
    }

    private static String damage(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            String piece = PIECES.get(random.nextInt(PIECES.size()));
            int at = random.nextInt(text.length() + 1);
            List<MatchResult> words = WORD.matcher(text).results().toList();
            int kind = random.nextInt(4);
            if (kind == 0 || words.isEmpty()) {
                text.insert(at, piece);
            } else if (kind == 1) {
                text.delete(at, at + random.nextInt(12));
            } else {
                MatchResult word = words.get(random.nextInt(words.size()));
                text.replace(word.start(), word.end(), piece);
            }
        }
        return text.toString();
    }
}
