package dev.meshkeep.lab.bench.trades;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.ValkeyServer;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench trades}. */
@Command(
        name = "trades",
        description = "Measure atomic transfers between accounts, beside PostgreSQL and Valkey or Redis.")
public final class TradesBenchCommand implements Runnable {
    enum Side {
        POSTGRES,
        VALKEY,
        MESHKEEP
    }

    private static final int MAX_IN_FLIGHT = 50_000;

    @Option(
            names = "--only",
            paramLabel = "SIDE",
            split = ",",
            description = "Run only these sides: meshkeep, postgres or valkey.")
    private Set<Side> sides = EnumSet.allOf(Side.class);

    @Option(names = "--round", description = "Run one round: uniform or hot.")
    private @Nullable Round onlyRound;

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            description = "How many transfers Meshkeep has under way at once. Default: ${DEFAULT-VALUE}.")
    private int inFlight = 900;

    @Option(
            names = "--seconds",
            description = "How long each round is measured, after a warm-up (default: 10; 3 with --quick).")
    private @Nullable Double seconds;

    @Option(names = "--quick", description = "Shorter spells, in about a minute.")
    private boolean quick;

    @Mixin
    private Output output;

    @Override
    public void run() {
        double time = Objects.requireNonNullElse(seconds, quick ? 3.0 : 10.0);
        if (inFlight < 1 || inFlight > MAX_IN_FLIGHT || !(time >= 0.1 && time <= 600)) {
            throw new UserError(
                    "--in-flight must be from 1 to %d, and --seconds from 0.1 to 600".formatted(MAX_IN_FLIGHT));
        }
        Duration spell = Duration.ofMillis(Math.round(1_000 * time));
        Map<Round, Map<Side, Bank.Figures>> results = new EnumMap<>(Round.class);
        for (Round round : onlyRound == null ? List.of(Round.values()) : List.of(onlyRound))
            results.put(round, new EnumMap<>(Side.class));
        Optional<Path> valkey = ValkeyServer.findProgram();
        try (Rig rig = new Rig()) {
            for (Side side : sides) {
                if (side == Side.VALKEY && valkey.isEmpty()) {
                    output.progress(ValkeyServer.MISSING);
                    continue;
                }
                try (Bank bank = switch (side) {
                    case POSTGRES -> new PostgresBank(rig);
                    case VALKEY -> new ValkeyBank(rig, valkey.orElseThrow());
                    case MESHKEEP -> new MeshBank(rig, inFlight);
                }) {
                    results.forEach((round, figures) -> {
                        output.progress("%s, %s round...".formatted(nameOf(side), nameOf(round)));
                        figures.put(side, bank.run(round, spell));
                    });
                }
            }
        }
        Map<String, Object> summary = new LinkedHashMap<>();
        results.forEach((round, figures) -> summarise(round, figures, summary));
        if (sides.contains(Side.VALKEY))
            summary.put(
                    "valkeyProgram",
                    valkey.map(program -> program.getFileName().toString()).orElse("not installed"));
        report(summary, results);
    }

    private static void summarise(Round round, Map<Side, Bank.Figures> figures, Map<String, Object> summary) {
        Bank.Figures mesh = figures.get(Side.MESHKEEP);
        if (mesh == null) return;
        boolean hot = round == Round.HOT;
        summary.put(hot ? "hotPerSecond" : "perSecond", mesh.perSecond());
        summary.put(hot ? "hotP99Ms" : "p99Ms", mesh.p99Ms());
        figures.forEach((side, other) -> {
            if (side == Side.MESHKEEP) return;
            summary.put(
                    (hot ? "hotVs" : "vs") + (side == Side.POSTGRES ? "Postgres" : "Valkey"),
                    Meter.round((double) mesh.perSecond() / other.perSecond()));
        });
    }

    private void report(Map<String, Object> summary, Map<Round, Map<Side, Bank.Figures>> results) {
        Map<String, Object> report = new LinkedHashMap<>(summary);
        Table table = new Table("ROUND", "SIDE", "TRANSFERS/S", "P50 MS", "P99 MS", "IN FLIGHT");
        results.forEach((round, bySide) -> {
            Map<String, Bank.Figures> named = new LinkedHashMap<>();
            bySide.forEach((side, figures) -> {
                named.put(nameOf(side), figures);
                table.row(
                        nameOf(round),
                        nameOf(side),
                        figures.perSecond(),
                        figures.p50Ms(),
                        figures.p99Ms(),
                        figures.inFlight());
            });
            report.put(nameOf(round), named);
        });
        output.result(report, out -> {
            table.print(out);
            summary.forEach((name, figure) -> out.println(name + ": " + figure));
        });
    }

    private static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
