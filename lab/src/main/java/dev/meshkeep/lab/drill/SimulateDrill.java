package dev.meshkeep.lab.drill;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.meshkeep.lab.simulation.HardCase;
import dev.meshkeep.lab.simulation.Outcome;
import dev.meshkeep.lab.simulation.Simulation;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep drill simulate}. */
@Command(
        name = "simulate",
        description = "Run a whole mesh in virtual time under seeded faults, and check the guarantees at every step.")
final class SimulateDrill implements Callable<Integer> {
    private static final int MAX_SEEDS = 100_000_000;
    private static final int SEEDS_PER_ROUND = 250;
    private static final int MAX_VIOLATIONS = 20;

    @Mixin
    private Output output;

    @Option(names = "--seeds", paramLabel = "N", description = "How many seeds to run. Default: 1000.")
    private @Nullable Integer seeds;

    @Option(names = "--from", paramLabel = "SEED", description = "The first seed. Default: ${DEFAULT-VALUE}.")
    private long from;

    @Option(names = "--trace", description = "Run the first seed alone, and print each of its events.")
    private boolean trace;

    @Option(names = "--quick", description = "Run 250 seeds.")
    private boolean quick;

    private final List<String> violations = new ArrayList<>();
    private final Map<HardCase, Long> met = new EnumMap<>(HardCase.class);
    private long ran;
    private long steps;

    @Override
    public Integer call() {
        int count = seeds != null ? seeds : quick ? SEEDS_PER_ROUND : 1_000;
        if (count < 1 || count > MAX_SEEDS) {
            throw new UserError("--seeds must be from 1 to %d, not %d".formatted(MAX_SEEDS, count));
        }
        // Simulated workers warn of each fault.
        ((Logger) LoggerFactory.getLogger("dev.meshkeep")).setLevel(Level.OFF);
        long startNanos = System.nanoTime();
        if (trace) add(Simulation.run(from, output::progress));
        while (!trace && ran < count && violations.size() < MAX_VIOLATIONS) {
            LongStream.range(ran, Math.min(count, ran + SEEDS_PER_ROUND))
                    .parallel()
                    .mapToObj(offset -> Simulation.run(from + offset))
                    .forEachOrdered(this::add);
            output.progress("%d of %d seeds, %d violations".formatted(ran, count, violations.size()));
        }
        long seconds = Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
        output.result(new Result(ran, steps, seconds, violations.size(), violations, met), this::print);
        return violations.isEmpty() ? 0 : 1;
    }

    record Result(
            long seeds, long steps, long seconds, int violations, List<String> failures, Map<HardCase, Long> met) {}

    private void add(Outcome outcome) {
        ran++;
        steps += outcome.steps();
        outcome.met().forEach((hard, times) -> met.merge(hard, (long) times, Long::sum));
        outcome.violation().ifPresent(what -> {
            output.progress("Seed %d broke a guarantee.".formatted(outcome.seed()));
            violations.add("seed %d: %s".formatted(outcome.seed(), what));
        });
    }

    private void print(PrintWriter out) {
        Table table = new Table("Hard case", "Met");
        met.forEach(
                (hard, times) -> table.row(hard.name().toLowerCase(Locale.ROOT).replace('_', ' '), times));
        table.print(out);
        violations.forEach(out::println);
        out.printf(
                violations.isEmpty()
                        ? "%d seeds and %d steps broke no guarantee.%n"
                        : "That is of %d seeds and %d steps. To see one happen, add --from SEED --trace.%n",
                ran,
                steps);
    }
}
