package dev.meshkeep.ops.bench.worker;

import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.drill.load.Workload;
import dev.meshkeep.ops.rig.Frames;
import dev.meshkeep.ops.rig.Rig;
import dev.meshkeep.ops.rig.Samples;
import dev.meshkeep.ops.rig.ServiceProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench latency}. */
@Command(
        name = "latency",
        description = "Time saveNow, handovers, atomic saves and logins, under a steady load of saves.")
public final class LatencyBench implements Runnable {
    private static final int MAX_SAVES_PER_SECOND = 100_000;
    private static final int CONTAINERS = 200;

    @Mixin
    private Output output;

    @Option(names = "--saves", paramLabel = "N", description = "Background saves a second. Default: ${DEFAULT-VALUE}.")
    private int savesPerSecond = 10_000;

    @Option(names = "--quick", description = "Warm up and measure for 25 s, in place of 80 s.")
    private boolean quick;

    @Override
    public void run() {
        if (savesPerSecond < 0 || savesPerSecond > MAX_SAVES_PER_SECOND) {
            throw new UserError("--saves must be from 0 to %d, not %d".formatted(MAX_SAVES_PER_SECOND, savesPerSecond));
        }
        Workload workload = new Workload(CONTAINERS, CONTAINERS * 100, 0, 0, 0);
        Duration measured = Duration.ofSeconds(quick ? 10 : 30);
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and two workers, with %d entities.".formatted(workload.entities()));
            ServiceProcess service = rig.service("service", Map.of("world", workload.writeWorld(rig)))
                    .awaitReady();
            List<LatencyWorker> workers = Stream.of("w1", "w2")
                    .map(id -> new LatencyWorker(service.folder().clientProperties(), id, workload, savesPerSecond / 2))
                    .toList();
            workers.get(0).pairWith(workers.get(1));
            workers.get(1).pairWith(workers.get(0));
            List<CompletableFuture<Void>> loops =
                    workers.stream().map(worker -> rig.inThread(worker::run)).toList();
            try {
                rig.await(
                        "the world to be filled",
                        () -> workers.stream().allMatch(worker -> worker.held() > 1)
                                && workers.stream()
                                                .mapToInt(LatencyWorker::held)
                                                .sum()
                                        == workload.entities());
                output.progress("Warming up.");
                workers.forEach(LatencyWorker::play);
                rig.pass(Duration.ofSeconds(quick ? 15 : 50));
                output.progress("Measuring.");
                workers.forEach(worker -> worker.measure(true));
                rig.pass(measured);
                workers.forEach(worker -> worker.measure(false));
                // The load goes on while the last probes end.
                rig.await("the last probes", () -> workers.stream().allMatch(LatencyWorker::isAnswered));
            } finally {
                workers.forEach(LatencyWorker::stop);
            }
            loops.forEach(CompletableFuture::join);
            report(workers, measured);
        }
    }

    private void report(List<LatencyWorker> workers, Duration measured) {
        long background = workers.stream().mapToLong(LatencyWorker::saves).sum() / measured.toSeconds();
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("backgroundSavesPerSecond", background);
        result.put("pollsPerSecond", Frames.PER_SECOND);
        List<String> lines = new ArrayList<>();
        for (LatencyWorker.Probe probe : LatencyWorker.Probe.values()) {
            Samples times = new Samples();
            workers.forEach(worker -> times.addAll(worker.times(probe)));
            result.put(probe.label + "P50Ms", times.percentileMs(0.5));
            result.put(probe.label + "P99Ms", times.percentileMs(0.99));
            result.put(probe.label + "Samples", times.count());
            lines.add(String.format(
                    Locale.ROOT,
                    "%-9s %7.1f %7.1f %7.1f %8d",
                    probe.label,
                    times.percentileMs(0.5),
                    times.percentileMs(0.99),
                    times.maxMs(),
                    times.count()));
        }
        output.result(result, out -> {
            out.printf(
                    "Milliseconds, as a game at %d Hz sees them, under %d saves a second:%n",
                    Frames.PER_SECOND, background);
            out.println("              p50     p99     max  samples");
            lines.forEach(out::println);
        });
    }
}
