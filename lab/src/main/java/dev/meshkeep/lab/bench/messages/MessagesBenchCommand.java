package dev.meshkeep.lab.bench.messages;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench messages}. */
@Command(
        name = "messages",
        description = "Measure messages between workers, timers and claimAll, beside an outbox table in PostgreSQL.")
public final class MessagesBenchCommand implements Runnable {
    enum Part {
        POSTGRES,
        TRANSFERS,
        HOT,
        LATENCY,
        CLAIMS,
        TIMERS
    }

    private static final int MAX_IN_FLIGHT = 50_000;

    @Option(
            names = "--only",
            paramLabel = "PART",
            split = ",",
            description = "Run only these parts: postgres, transfers, hot, latency, claims or timers.")
    private Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            description = "How many messages are under way at once. Default: ${DEFAULT-VALUE}.")
    private int inFlight = 2_000;

    @Option(names = "--quick", description = "Spells of 3 s in place of 10 s, and a tenth of the timers.")
    private boolean quick;

    @Mixin
    private Output output;

    private final Map<String, Object> report = new LinkedHashMap<>();

    @Override
    public void run() {
        if (inFlight < 1 || inFlight > MAX_IN_FLIGHT)
            throw new UserError("--in-flight must be from 1 to %d, not %d".formatted(MAX_IN_FLIGHT, inFlight));
        Duration spell = Duration.ofSeconds(quick ? 3 : 10);
        try (Rig rig = new Rig()) {
            long postgresPerSecond = 0;
            if (begins(Part.POSTGRES)) {
                try (PostgresOutbox outbox = new PostgresOutbox(rig)) {
                    PostgresOutbox.Figures figures = outbox.run(spell);
                    postgresPerSecond = figures.perSecond();
                    report.put("postgres", figures);
                }
            }
            if (!parts.equals(Set.of(Part.POSTGRES))) {
                try (MeshMessages mesh = new MeshMessages(rig)) {
                    measure(mesh, spell, postgresPerSecond);
                }
            }
        }
        output.result(report, out -> report.forEach((name, figure) -> out.println(name + ": " + figure)));
    }

    private void measure(MeshMessages mesh, Duration spell, long postgresPerSecond) {
        if (begins(Part.TRANSFERS)) {
            // Two JVMs compile on the cores that they are measured on, so they warm up for long.
            Meter.Result transfers = mesh.transfers(inFlight, spell.multipliedBy(3), spell);
            putRate("transfers", transfers);
            if (postgresPerSecond > 0)
                report.put("vsPostgres", Meter.round((double) transfers.savesPerSecond() / postgresPerSecond));
        }
        if (begins(Part.HOT)) putRate("hot", mesh.hot(inFlight, spell));
        if (begins(Part.LATENCY)) {
            Meter.Result plain = mesh.underSaves(false, spell);
            Meter.Result atomic = mesh.underSaves(true, spell);
            report.put("p50Ms", atomic.medianMs());
            report.put("p99Ms", atomic.p99Ms());
            report.put("withoutSenderP50Ms", plain.medianMs());
            report.put("withoutSenderP99Ms", plain.p99Ms());
        }
        if (begins(Part.CLAIMS)) report.put("claimAllPerSecondByWorker", mesh.contention(spell.dividedBy(2)));
        if (begins(Part.TIMERS)) report.put("timers", mesh.timers(quick ? 100_000 : 1_000_000, spell.dividedBy(2)));
    }

    private void putRate(String name, Meter.Result result) {
        report.put(name + "PerSecond", result.savesPerSecond());
        report.put(name + "P50Ms", result.medianMs());
        report.put(name + "P99Ms", result.p99Ms());
        report.put(name + "CpuMicros", result.cpuMicrosPerSave());
        report.put(name + "ServerCpuMicros", result.serverCpuMicrosPerSave());
    }

    private boolean begins(Part part) {
        if (parts.contains(part))
            output.progress("Measuring %s...".formatted(part.name().toLowerCase(Locale.ROOT)));
        return parts.contains(part);
    }
}
