package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.bench.load.ValkeyServer;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench saves}. */
@Command(
        name = "saves",
        description = "Measure saves a second against their latency, beside PostgreSQL and Valkey or Redis.")
public final class SavesBenchCommand implements Callable<Integer> {
    enum Load {
        UNIFORM,
        GAME
    }

    enum Side {
        MESHKEEP,
        POSTGRES,
        VALKEY
    }

    private static final String MESH = "meshkeep";
    private static final int OPEN_CALLS = 5_000;

    @Option(names = "--workload", description = "Run one workload: uniform or game.")
    private @Nullable Load workload;

    @Option(
            names = "--only",
            paramLabel = "SIDE",
            split = ",",
            description = "Run only these sides: meshkeep, postgres or valkey.")
    private Set<Side> only = EnumSet.allOf(Side.class);

    @Option(names = "--entities", description = "The size of the world (default: 200000; 50000 with --quick).")
    private @Nullable Integer entities;

    @Option(
            names = "--seconds",
            description =
                    "How long each side's best depth is measured; each other gets a tenth (default: 30; 5 with --quick).")
    private @Nullable Double seconds;

    @Option(names = "--dirty-pose", description = "Tell Meshkeep what has only moved, as the others are always told.")
    private boolean dirtyPose;

    @Option(names = "--plot", paramLabel = "FILE", description = "Draw the rates against their latency, as SVG.")
    private @Nullable Path plot;

    @Option(names = "--quick", description = "A smaller world and shorter spells, in about two minutes.")
    private boolean quick;

    @Mixin
    private Output output;

    private final Map<String, Object> summary = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
        int size = Objects.requireNonNullElse(entities, quick ? 50_000 : 200_000);
        double time = Objects.requireNonNullElse(seconds, quick ? 5.0 : 30.0);
        if (size < 1_000 || size > 1_000_000 || !(time >= 0.1 && time <= 600)) {
            throw new UserError("--entities must be from 1000 to 1000000, and --seconds from 0.1 to 600");
        }
        if (plot != null && !Files.isDirectory(plot.toAbsolutePath().resolveSibling(".")))
            throw new UserError("there is no folder for " + plot);
        Duration spell = Duration.ofMillis(Math.round(1_000 * time));
        Map<String, Map<String, Sweep>> results = new LinkedHashMap<>();
        if (workload != Load.GAME) results.put("uniform", run(Traffic.uniform(size), spell));
        if (workload != Load.UNIFORM) results.put("game", run(Traffic.game(size, dirtyPose), spell));
        results.forEach(this::compare);
        Map<String, Object> report = new LinkedHashMap<>(summary);
        report.put("entities", size);
        report.putAll(results);
        output.result(report, out -> print(results, out));
        if (plot != null) Files.writeString(plot, SweepPlot.of(results));
        return 0;
    }

    private Map<String, Sweep> run(Traffic traffic, Duration spell) {
        Map<String, Supplier<Contender>> sides = new LinkedHashMap<>();
        if (only.contains(Side.MESHKEEP)) sides.put(MESH, () -> new MeshSaves(traffic));
        if (only.contains(Side.POSTGRES)) {
            sides.put("batchedPostgres", () -> new PostgresSaves(traffic, PostgresSaves.Design.BATCHES));
            sides.put("postgresCommitEach", () -> new PostgresSaves(traffic, PostgresSaves.Design.COMMIT_EACH));
        }
        if (only.contains(Side.VALKEY)) {
            ValkeyServer.findProgram()
                    .ifPresentOrElse(
                            program -> sides.put("valkey", () -> new ValkeySaves(traffic, program)),
                            () -> output.progress(ValkeyServer.MISSING));
        }
        Map<String, Sweep> sweeps = new LinkedHashMap<>();
        sides.forEach((name, start) -> {
            output.progress("%s, %s workload...".formatted(name, traffic.name()));
            try (Contender contender = start.get()) {
                sweeps.put(name, Sweep.of(name, contender, spell));
                if (contender instanceof MeshSaves mesh && traffic.poseOnly() == 0)
                    compareSaveNow(mesh, spell.dividedBy(6));
            }
        });
        return sweeps;
    }

    private void compareSaveNow(MeshSaves mesh, Duration spell) {
        Meter.Result flushed = mesh.run(OPEN_CALLS, spell.dividedBy(5), spell);
        Meter.Result each = mesh.runSaveNow(OPEN_CALLS, spell, spell);
        summary.put("saveNowPerSecond", each.savesPerSecond());
        summary.put("saveNowP99Ms", each.p99Ms());
        summary.put("saveNowVsFlush", Meter.round((double) each.savesPerSecond() / flushed.savesPerSecond()));
    }

    private void compare(String name, Map<String, Sweep> sides) {
        Sweep mesh = sides.get(MESH);
        long rival = sides.entrySet().stream()
                .filter(side -> !side.getKey().equals(MESH))
                .mapToLong(side -> side.getValue().bestPerSecond())
                .reduce(0, Math::max);
        if (mesh != null && rival > 0) summary.put(name + "VsBest", Meter.round((double) mesh.bestPerSecond() / rival));
    }

    private void print(Map<String, Map<String, Sweep>> results, PrintWriter out) {
        Table table = new Table("WORKLOAD", "SIDE", "SPELL", "IN FLIGHT", "SAVES/S", "P50 MS", "P99 MS", "CPU US/SAVE");
        results.forEach((name, sides) -> sides.forEach((side, sweep) -> {
            BiConsumer<String, Sweep.Point> row = (spell, point) -> table.row(
                    name,
                    side,
                    spell,
                    point.inFlight(),
                    point.figures().savesPerSecond(),
                    point.figures().medianMs(),
                    point.figures().p99Ms(),
                    point.figures().cpuMicrosPerSave());
            sweep.curve().forEach(point -> row.accept("trial", point));
            if (sweep.best() != null) row.accept("best", sweep.best());
        }));
        table.print(out);
        summary.forEach((name, figure) -> out.println(name + ": " + figure));
    }
}
