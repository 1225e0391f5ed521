package dev.meshkeep.lab.bench.planner;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures the planner's balance, moves, cuts and time. */
@Command(
        name = "planner",
        description = "Compare the planner with the curve cut, longest-first and Apache Helix on generated worlds.")
public final class PlannerBench implements Runnable {
    @Option(names = "--quick", description = "Fewer worlds and timed runs.")
    private boolean quick;

    @Option(names = "--seed", paramLabel = "N", description = "Generate other worlds (default: 1).")
    private long seed = 1;

    @Mixin
    private Output output;

    record Target(String name, double measured, double atMost, boolean met) {
        static Target of(String name, double measured, double atMost) {
            return new Target(name, measured, atMost, measured <= atMost);
        }
    }

    record Report(
            List<Quality.Result> worlds,
            Quality.Result total,
            @JsonUnwrapped @Nullable HelixComparison withoutHolds,
            List<Speed.Result> timings,
            List<Target> targets) {}

    @Override
    public void run() {
        Planner planner = new Planner(PlannerSettings.DEFAULTS);
        output.progress("Planning the generated worlds");
        List<Quality.Result> worlds = compare(planner, seed, quick ? 2 : 4);
        Quality.Result total = worlds.stream().reduce(Quality.Result.empty("all"), Quality.Result::plus);
        output.progress(
                HelixComparison.isAvailable()
                        ? "Planning them without holds, beside Helix"
                        : "Helix is left out: only a checkout has it.");
        HelixComparison helix = HelixComparison.isAvailable()
                ? HelixComparison.of(
                        planner,
                        worlds(seed, quick ? 1 : 2).map(Map.Entry::getValue).toList())
                : null;
        output.progress("Timing plans of up to 100,000 containers");
        List<Speed.Result> largest = Speed.measure(planner, 317, quick ? 3 : 9);
        List<Speed.Result> smallest = Speed.measure(planner, 100, quick ? 3 : 9);
        List<Speed.Result> timings = new ArrayList<>(smallest);
        if (!quick) timings.addAll(Speed.measure(planner, 200, 9));
        timings.addAll(largest);
        Report report = new Report(
                worlds,
                total,
                helix,
                timings,
                List.of(
                        Target.of("steps out of balance", total.meshkeep().stepsOutOfBalance(), 0),
                        Target.of(
                                "moves over the curve cut's",
                                (double) total.meshkeep().moves()
                                        / (double) total.curveCut().moves(),
                                0.5),
                        Target.of(
                                "split pairs over the curve cut's",
                                total.meshkeep().splitPairs() / total.curveCut().splitPairs(),
                                1.25),
                        Target.of(
                                "slowest world of 100,000, in ms",
                                largest.stream()
                                        .mapToDouble(Speed.Result::meshkeepMs)
                                        .max()
                                        .orElseThrow(),
                                250),
                        Target.of(
                                "time per container, 100,000 over 10,000",
                                perContainer(largest) / perContainer(smallest),
                                2)));
        output.result(report, out -> print(report, out));
    }

    /** Each kind of world, summed over the first {@code sizes} sizes of mesh. */
    static List<Quality.Result> compare(Planner planner, long seed, int sizes) {
        Map<String, Quality.Result> results = new LinkedHashMap<>();
        worlds(seed, sizes)
                .forEach(world -> results.merge(
                        world.getKey(),
                        Quality.compare(planner, world.getKey(), world.getValue()),
                        Quality.Result::plus));
        return List.copyOf(results.values());
    }

    static Stream<Map.Entry<String, List<Scene>>> worlds(long seed, int sizes) {
        int[][] sidesAndWorkers = {{20, 6}, {32, 16}, {60, 24}, {100, 50}};
        return IntStream.range(0, sizes)
                .boxed()
                .flatMap(
                        size -> new SceneGenerator(seed * 31 + size, sidesAndWorkers[size][0], sidesAndWorkers[size][1])
                                .all().entrySet().stream());
    }

    private static double perContainer(List<Speed.Result> results) {
        return results.stream()
                .mapToDouble(result -> result.meshkeepMs() / result.containers())
                .sum();
    }

    private static void print(Report report, PrintWriter out) {
        out.println("Each cell: Meshkeep / curve cut / longest-first");
        Table worlds = new Table("WORLD", "STEPS", "WORST PEAK OVER BOUND", "MOVES", "SPLIT PAIRS");
        List<Quality.Result> rows = new ArrayList<>(report.worlds);
        rows.add(report.total);
        for (Quality.Result r : rows) {
            worlds.row(
                    r.world(),
                    r.steps(),
                    format(
                            "%.2f / %.2f / %.2f",
                            r.meshkeep().peakOverBound(),
                            r.curveCut().peakOverBound(),
                            r.longestFirst().peakOverBound()),
                    format(
                            "%d / %d / %d",
                            r.meshkeep().moves(),
                            r.curveCut().moves(),
                            r.longestFirst().moves()),
                    format(
                            "%.0f / %.0f / %.0f",
                            r.meshkeep().splitPairs(),
                            r.curveCut().splitPairs(),
                            r.longestFirst().splitPairs()));
        }
        worlds.print(out);
        out.println();
        if (report.withoutHolds != null) print(report.withoutHolds, out);
        Table timings = new Table("WORLD", "CONTAINERS", "WORKERS", "MILLISECONDS");
        report.timings.forEach(t -> timings.row(
                t.world(),
                t.containers(),
                t.workers(),
                format("%.1f / %.1f / %.1f", t.meshkeepMs(), t.curveCutMs(), t.longestFirstMs())));
        timings.print(out);
        out.println();
        Table targets = new Table("TARGET", "MEASURED", "AT MOST", "MET");
        report.targets.forEach(
                t -> targets.row(t.name, format("%.2f", t.measured), format("%.2f", t.atMost), t.met ? "yes" : "NO"));
        targets.print(out);
    }

    private static void print(HelixComparison comparison, PrintWriter out) {
        Table table = new Table("WITHOUT HOLDS", "WORST PEAK OVER BOUND", "MOVES", "SPLIT PAIRS");
        BiConsumer<String, Quality.Score> row = (name, score) ->
                table.row(name, format("%.2f", score.peakOverBound()), score.moves(), Math.round(score.splitPairs()));
        row.accept("Meshkeep", comparison.meshkeep());
        comparison.helix().forEach((preferences, score) -> row.accept("Helix, evenness to calm " + preferences, score));
        table.print(out);
        out.printf(Locale.ROOT, "movesVsHelix: %.2f, against %s%n%n", comparison.movesVsHelix(), comparison.compared());
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
