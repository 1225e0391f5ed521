package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.server.errors.UserError;
import java.time.Duration;
import java.util.List;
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
    private static final Workload WORKLOAD = new Workload(200, 20_000, 0, 0, 0);

    @Mixin
    private Output output;

    @Option(names = "--saves", paramLabel = "N", description = "Background saves a second. Default: ${DEFAULT-VALUE}.")
    private int savesPerSecond = 10_000;

    @Option(names = "--quick", description = "Warm up and measure for 45 s, in place of 90 s.")
    private boolean quick;

    @Override
    public void run() {
        if (savesPerSecond < 0 || savesPerSecond > MAX_SAVES_PER_SECOND) {
            throw new UserError("--saves must be from 0 to %d, not %d".formatted(MAX_SAVES_PER_SECOND, savesPerSecond));
        }
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and two workers, with %d entities.".formatted(WORKLOAD.entities()));
            ServiceProcess service = rig.service("service", Map.of("world", WORKLOAD.writeWorld(rig)))
                    .awaitReady();
            List<LatencyWorker> workers = Stream.of("w1", "w2")
                    .map(id -> new LatencyWorker(service.folder().clientProperties(), id, WORKLOAD, savesPerSecond / 2))
                    .toList();
            workers.get(0).pairWith(workers.get(1));
            workers.get(1).pairWith(workers.get(0));
            List<CompletableFuture<Void>> loops =
                    workers.stream().map(worker -> rig.inThread(worker::run)).toList();
            try {
                measure(rig, workers);
            } finally {
                workers.forEach(LatencyWorker::stop);
            }
            loops.forEach(CompletableFuture::join);
        }
    }

    private void measure(Rig rig, List<LatencyWorker> workers) {
        rig.await(
                "the world to be filled",
                () -> workers.stream().allMatch(worker -> worker.held() > 1)
                        && workers.stream().mapToInt(LatencyWorker::held).sum() == WORKLOAD.entities());
        output.progress("Warming up.");
        play(rig, workers, true, Duration.ofSeconds(quick ? 29 : 50));
        output.progress("Measuring.");
        Duration length = Duration.ofSeconds(quick ? 8 : 20);
        Timings eager = play(rig, workers, true, length);
        Timings framed = play(rig, workers, false, length);
        // The load goes on while the last probes end.
        play(rig, workers, false, Duration.ZERO);
        rig.await("the last probes", () -> eager.isAnswered() && framed.isAnswered());

        Map<String, Object> result = eager.toJson(length);
        result.put("pollingOnceAFrame", framed.toJson(length));
        output.result(result, out -> {
            eager.print(out, length);
            framed.print(out, length);
        });
    }

    private static Timings play(Rig rig, List<LatencyWorker> workers, boolean pollsBetweenFrames, Duration length) {
        Timings timings = new Timings(pollsBetweenFrames);
        workers.forEach(worker -> worker.play(timings));
        rig.pass(length);
        return timings;
    }
}
