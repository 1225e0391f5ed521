package dev.meshkeep.lab.bench.scale;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench scale}. */
@Command(
        name = "scale",
        description = "Measure saves, restores, restarts and memory as a world grows to ten million entities.")
public final class ScaleBenchCommand implements Callable<Integer> {
    enum Step {
        SMALL,
        GROW,
        LARGE,
        KILL,
        REBUILD
    }

    /** A folder of its own, so that naming the data folder of a real mesh does that mesh no harm. */
    private static final String SUBFOLDER = "bench-scale";

    @Option(
            names = "--entities",
            description =
                    "What the world grows to (default: 10000000; 500000 with --quick). It takes 2 KB of disk each.")
    private @Nullable Integer entities;

    @Option(
            names = "--steps",
            split = ",",
            paramLabel = "STEP",
            description = "Some of small, grow, large, kill and rebuild (default: all).")
    private List<Step> steps = List.of(Step.values());

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "A folder that keeps the world, to take the steps in several runs.")
    private @Nullable Path data;

    @Option(names = "--quick", description = "A smaller world and shorter spells, in about a minute.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        Traffic live = Traffic.uniform(quick ? 30_000 : 200_000);
        int size = Objects.requireNonNullElse(entities, quick ? 500_000 : 10_000_000);
        if (size <= live.entities() || size > 1_000_000_000) {
            throw new UserError(
                    "--entities must be over %d, the live part, and at most a billion".formatted(live.entities()));
        }
        Duration spell = Duration.ofSeconds(quick ? 2 : 8);
        Map<String, Object> report = new LinkedHashMap<>();
        try (LargeWorld world = new LargeWorld(live, spell, data == null ? null : data.resolve(SUBFOLDER))) {
            for (Step step : steps) {
                String name = step.name().toLowerCase(Locale.ROOT);
                output.progress("Step " + name + "...");
                report.put(
                        name,
                        switch (step) {
                            case SMALL, LARGE -> world.play(spell.multipliedBy(2), quick ? 1 : 5);
                            case GROW -> world.grow(size, output::progress);
                            case KILL, REBUILD -> world.restart(step == Step.REBUILD);
                        });
            }
        }
        if (report.get("small") instanceof LargeWorld.Live small
                && report.get("large") instanceof LargeWorld.Live large) {
            report.put(
                    "largeVsSmall",
                    Meter.round((double) large.saves().savesPerSecond()
                            / small.saves().savesPerSecond()));
        }
        output.result(report, out -> out.println(Json.MAPPER.valueToTree(report).toPrettyString()));
        return ExitCode.OK;
    }
}
