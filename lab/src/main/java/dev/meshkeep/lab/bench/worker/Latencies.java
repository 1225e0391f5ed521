package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The times of saves, handovers and logins on a new mesh, between two workers in this process that also save steadily. */
public final class Latencies {
    public static final int USUAL_SAVES_PER_SECOND = 10_000;
    private static final Workload WORKLOAD = new Workload(200, 20_000, 0, 0, 0);

    private final Timings eager;
    private final Timings framed;
    private final Duration length;

    private Latencies(Rig rig, List<LatencyWorker> workers, boolean quick, Consumer<String> progress) {
        rig.await(
                "the world to be filled",
                () -> workers.stream().allMatch(worker -> worker.held() > 1)
                        && workers.stream().mapToInt(LatencyWorker::held).sum() == WORKLOAD.entities());
        progress.accept("Warming up.");
        workers.forEach(worker -> worker.hurry(true));
        play(rig, workers, true, Duration.ofSeconds(quick ? 25 : 110));
        workers.forEach(worker -> worker.hurry(false));
        play(rig, workers, true, Duration.ofSeconds(quick ? 4 : 10));
        progress.accept("Measuring.");
        length = Duration.ofSeconds(quick ? 8 : 30);
        eager = play(rig, workers, true, length);
        framed = play(rig, workers, false, length);
        // The load goes on while the last probes end.
        play(rig, workers, false, Duration.ZERO);
        rig.await("the last probes", () -> eager.isAnswered() && framed.isAnswered());
    }

    /** Starts a service with these settings and a world of its own, and measures it. */
    public static Latencies measure(
            Rig rig, Map<String, String> settings, int savesPerSecond, boolean quick, Consumer<String> progress) {
        progress.accept("Starting the service and two workers, with %d entities.".formatted(WORKLOAD.entities()));
        Map<String, String> withWorld = new HashMap<>(settings);
        withWorld.put("world", WORKLOAD.writeWorld(rig));
        ServiceProcess service = rig.service("service", withWorld).awaitReady();
        List<LatencyWorker> workers = Stream.of("w1", "w2")
                .map(id -> new LatencyWorker(service.folder().clientProperties(), id, WORKLOAD, savesPerSecond / 2))
                .toList();
        workers.get(0).pairWith(workers.get(1));
        workers.get(1).pairWith(workers.get(0));
        List<CompletableFuture<Void>> loops =
                workers.stream().map(worker -> rig.inThread(worker::run)).toList();
        Latencies latencies;
        try {
            latencies = new Latencies(rig, workers, quick, progress);
        } finally {
            workers.forEach(LatencyWorker::stop);
        }
        loops.forEach(CompletableFuture::join);
        return latencies;
    }

    public Map<String, Object> toJson() {
        Map<String, Object> result = eager.toJson(length);
        result.put("pollingOnceAFrame", framed.toJson(length));
        return result;
    }

    public void print(PrintWriter out) {
        eager.print(out, length);
        framed.print(out, length);
    }

    private static Timings play(Rig rig, List<LatencyWorker> workers, boolean pollsBetweenFrames, Duration length) {
        Timings timings = new Timings(pollsBetweenFrames);
        workers.forEach(worker -> worker.play(timings));
        rig.pass(length);
        return timings;
    }
}
