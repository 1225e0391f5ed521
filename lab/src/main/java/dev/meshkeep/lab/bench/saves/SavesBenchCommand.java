package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench saves}. */
@Command(
        name = "saves",
        description = "Measure committed saves a second, beside a batched Postgres and one commit a save.")
public final class SavesBenchCommand implements Callable<Integer> {
    enum Load {
        UNIFORM,
        GAME
    }

    enum Side {
        MESHKEEP,
        POSTGRES
    }

    private static final String MESH = "meshkeep";
    private static final String BATCHED = "batchedPostgres";
    private static final String SPEC = "specDesign";

    @Option(names = "--workload", description = "Run one workload: uniform or game.")
    private @Nullable Load workload;

    @Option(names = "--only", paramLabel = "SIDE", description = "Run one side: meshkeep or postgres.")
    private @Nullable Side only;

    @Option(names = "--entities", description = "The size of the world (default: 200000; 50000 with --quick).")
    private @Nullable Integer entities;

    @Option(
            names = "--seconds",
            description = "How long each side is measured, after a warm-up (default: 10; 3 with --quick).")
    private @Nullable Double seconds;

    @Option(
            names = "--always-dirty",
            description = "Call dirty where dirtyPose would do. Postgres is still told what only moved.")
    private boolean alwaysDirty;

    @Option(names = "--quick", description = "A smaller world and shorter spells, in about a minute.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws SQLException {
        int size = Objects.requireNonNullElse(entities, quick ? 50_000 : 200_000);
        double time = Objects.requireNonNullElse(seconds, quick ? 3.0 : 10.0);
        if (size < 1_000 || size > 1_000_000 || !(time >= 0.1 && time <= 600)) {
            throw new UserError("--entities must be from 1000 to 1000000, and --seconds from 0.1 to 600");
        }
        Duration spell = Duration.ofMillis(Math.round(1_000 * time));
        Map<String, Map<String, Meter.Result>> results = new LinkedHashMap<>();
        if (workload != Load.GAME) results.put("uniform", run(Traffic.uniform(size), spell));
        if (workload != Load.UNIFORM) results.put("game", run(Traffic.game(size, !alwaysDirty), spell));

        Map<String, Double> ratios = new LinkedHashMap<>();
        if (only == null) {
            results.forEach((name, sides) -> {
                ratios.put(name + "VsBatchedPostgres", ratio(sides, BATCHED));
                ratios.put(name + "VsSpecDesign", ratio(sides, SPEC));
                ratios.merge("vsSpecDesign", ratio(sides, SPEC), Math::min);
            });
        }
        Map<String, Object> report = new LinkedHashMap<>(ratios);
        report.put("entities", size);
        report.put("alwaysDirty", alwaysDirty);
        report.putAll(results);
        output.result(report, out -> print(results, ratios, out));
        return ExitCode.OK;
    }

    private Map<String, Meter.Result> run(Traffic traffic, Duration spell) throws SQLException {
        Map<String, Meter.Result> sides = new LinkedHashMap<>();
        if (only != Side.MESHKEEP) {
            output.progress("Postgres, " + traffic.name() + " workload...");
            try (PostgresSaves postgres = new PostgresSaves(traffic)) {
                sides.put(BATCHED, postgres.batched(spell.dividedBy(3), spell));
                sides.put(SPEC, postgres.specDesign(spell.dividedBy(20), spell.dividedBy(5)));
            }
        }
        if (only != Side.POSTGRES) {
            output.progress("Meshkeep, " + traffic.name() + " workload...");
            try (MeshSaves mesh = new MeshSaves(traffic)) {
                // Two JVMs compile on the cores that they are measured on, so they warm up for longer.
                sides.put(MESH, mesh.throughWorker(spell.multipliedBy(3), spell));
                sides.put("producingAlone", mesh.producingAlone(spell.dividedBy(10), spell.dividedBy(5)));
            }
        }
        return sides;
    }

    private static double ratio(Map<String, Meter.Result> sides, String baseline) {
        return Meter.round((double) Objects.requireNonNull(sides.get(MESH)).savesPerSecond()
                / Objects.requireNonNull(sides.get(baseline)).savesPerSecond());
    }

    private static void print(
            Map<String, Map<String, Meter.Result>> results, Map<String, Double> ratios, PrintWriter out) {
        Table table =
                new Table("WORKLOAD", "SIDE", "SAVES/S", "CPU US/SAVE", "OF IT SERVER", "BYTES/SAVE", "MEDIAN MS");
        results.forEach((name, sides) -> sides.forEach((side, result) -> table.row(
                name,
                side,
                result.savesPerSecond(),
                result.cpuMicrosPerSave(),
                result.serverCpuMicrosPerSave(),
                result.bytesWrittenPerSave(),
                result.medianMs())));
        table.print(out);
        ratios.forEach((name, ratio) -> out.println(name + ": " + ratio));
    }
}
