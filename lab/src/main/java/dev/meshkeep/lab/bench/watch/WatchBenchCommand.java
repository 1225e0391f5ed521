package dev.meshkeep.lab.bench.watch;

import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.Samples;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench watch}. */
@Command(name = "watch", description = "Time a save's way to the workers that watch it, under a steady load of saves.")
public final class WatchBenchCommand implements Runnable {
    private static final Workload WORKLOAD = new Workload(198, 19_800, 0, 0, 0);
    private static final int SAVES_PER_SECOND = 10_000;
    private static final List<String> WORKERS = List.of("w1", "w2", "w3");
    private static final Duration LAST_CALLBACKS = Duration.ofSeconds(2);

    /** More are expected than come if a watcher skipped a version, or was given a container that it watched */
    record Result(
            long savesPerSecond, long callbacks, long expectedCallbacks, double p50Ms, double p99Ms, double maxMs) {}

    @Mixin
    private Output output;

    @Option(names = "--quick", description = "Warm up and measure for 10 s, in place of a minute.")
    private boolean quick;

    @Override
    public void run() {
        try (Rig rig = new Rig()) {
            Result result = measure(rig, Duration.ofSeconds(quick ? 5 : 45), Duration.ofSeconds(quick ? 5 : 15));
            output.result(
                    result,
                    out -> out.printf(
                            "At %,d saves a second, %,d of %,d callbacks came: after %.1f ms at the median, %.1f ms at p99 and %.1f ms at most.%n",
                            result.savesPerSecond,
                            result.callbacks,
                            result.expectedCallbacks,
                            result.p50Ms,
                            result.p99Ms,
                            result.maxMs));
        }
    }

    private Result measure(Rig rig, Duration warmUp, Duration length) {
        output.progress("Starting the service and three workers, with %d entities.".formatted(WORKLOAD.entities()));
        ServiceProcess service = rig.service("service", Map.of("world", WORKLOAD.writeWorld(rig)))
                .awaitReady();
        Measurement measurement = new Measurement(WORKLOAD.containers(), length);
        List<WatchingWorker> workers = WORKERS.stream()
                .map(id -> new WatchingWorker(
                        service.folder().clientProperties(),
                        id,
                        WORKLOAD,
                        (double) SAVES_PER_SECOND / WORKERS.size(),
                        measurement))
                .toList();
        List<CompletableFuture<Void>> loops =
                workers.stream().map(worker -> rig.inThread(worker::run)).toList();
        try {
            rig.await(
                    "the world to be dealt and filled",
                    () -> workers.stream().allMatch(worker -> worker.held() > WORKLOAD.entities() / 4)
                            && workers.stream().mapToInt(WatchingWorker::held).sum() == WORKLOAD.entities());
            workers.forEach(WatchingWorker::watchAThird);
            rig.await("the watches", () -> workers.stream().allMatch(WatchingWorker::isWatching));
            output.progress("Warming up, and then measuring.");
            measurement.beginIn(warmUp);
            rig.pass(warmUp.plus(length).plus(LAST_CALLBACKS));
        } finally {
            workers.forEach(WatchingWorker::stop);
        }
        loops.forEach(CompletableFuture::join);
        Samples delays = new Samples();
        workers.forEach(worker -> delays.addAll(worker.delays));
        return new Result(
                measurement.saves.sum() / length.toSeconds(),
                delays.count(),
                measurement.expectedCallbacks.sum(),
                delays.percentileMs(0.5),
                delays.percentileMs(0.99),
                delays.maxMs());
    }
}
