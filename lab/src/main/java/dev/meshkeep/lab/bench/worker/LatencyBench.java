package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench latency}. */
@Command(
        name = "latency",
        description = "Time saveNow, handovers, atomic saves and logins, under a steady load of saves.")
public final class LatencyBench implements Runnable {
    private static final int MAX_SAVES_PER_SECOND = 100_000;

    @Mixin
    private Output output;

    @Option(names = "--saves", paramLabel = "N", description = "Background saves a second. Default: ${DEFAULT-VALUE}.")
    private int savesPerSecond = Latencies.USUAL_SAVES_PER_SECOND;

    @Option(names = "--quick", description = "Warm up and measure for 45 s, in place of 3 minutes.")
    private boolean quick;

    @Override
    public void run() {
        if (savesPerSecond < 0 || savesPerSecond > MAX_SAVES_PER_SECOND) {
            throw new UserError("--saves must be from 0 to %d, not %d".formatted(MAX_SAVES_PER_SECOND, savesPerSecond));
        }
        try (Rig rig = new Rig()) {
            Latencies latencies = Latencies.measure(rig, Map.of(), savesPerSecond, quick, output::progress);
            output.result(latencies.toJson(), latencies::print);
        }
    }
}
