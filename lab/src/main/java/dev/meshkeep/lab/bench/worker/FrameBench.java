package dev.meshkeep.lab.bench.worker;

import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.lab.drill.load.Workload;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.ops.cli.Output;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code meshkeep bench frame}. */
@Command(name = "frame", description = "Time a worker's poll with 50,000 entities, with Kafka up and with Kafka down.")
public final class FrameBench implements Callable<Integer> {
    private static final Workload WORKLOAD = new Workload(500, 50_000, 0.1, 0, 0);
    private static final Duration LOADING_BUDGET = Duration.ofMillis(50);

    @Mixin
    private Output output;

    @Option(names = "--quick", description = "Measure for 10 s and 10 s of outage, in place of 20 s and 60 s.")
    private boolean quick;

    @Override
    public Integer call() {
        Duration outage = Duration.ofSeconds(quick ? 10 : 60);
        try (Rig rig = new Rig()) {
            output.progress("Starting the service and a worker, with %d entities.".formatted(WORKLOAD.entities()));
            ServiceProcess service = rig.service("service", Map.of("world", WORKLOAD.writeWorld(rig)))
                    .awaitReady();
            FrameLoop game = new FrameLoop(service.folder().clientProperties(), WORKLOAD);
            try {
                pollUntil(rig, game, "the world to be filled", game::isFull);
                flush(rig, game);
                long heapBefore = liveHeapBytes();
                game.play(Duration.ofSeconds(15));
                output.progress("Measuring.");
                FrameLoop.Span up = game.play(Duration.ofSeconds(quick ? 10 : 20));

                output.progress("Killing Kafka and the service for %d s.".formatted(outage.toSeconds()));
                service.process().kill();
                FrameLoop.Span down = game.play(outage);
                long heapAfter = liveHeapBytes();

                output.progress("Starting them again, and comparing the store with the worker.");
                service.restart();
                flush(rig, game);
                Set<Copy> stored = Set.copyOf(rig.read(() -> Piece.storedIn(service.store())));
                long lost = game.copies().stream()
                        .filter(copy -> !stored.contains(copy))
                        .count();
                report(up, down, outage, heapBefore, heapAfter, lost);
                return lost == 0 ? 0 : 1;
            } finally {
                game.mesh.shutdown(Duration.ZERO);
            }
        }
    }

    private void report(
            FrameLoop.Span up, FrameLoop.Span down, Duration outage, long heapBefore, long heapAfter, long lost) {
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("entities", WORKLOAD.entities());
        result.put("changesPerSecond", Math.round(WORKLOAD.entities() * WORKLOAD.changing()));
        result.put("pollBudgetMs", FrameLoop.POLL_BUDGET.toNanos() / 1e6);
        result.put("polls", up.polls().count());
        result.put("pollP50Ms", up.polls().percentileMs(0.5));
        result.put("pollP99Ms", up.polls().percentileMs(0.99));
        result.put("pollMaxMs", up.polls().maxMs());
        result.put("lossWindowMs", up.oldestUnsavedMs());
        result.put("passSeconds", up.longestPassMs() / 1e3);
        result.put("outageSeconds", outage.toSeconds());
        result.put("outagePollP99Ms", down.polls().percentileMs(0.99));
        result.put("outageBacklogMiB", down.backlogBytes() >> 20);
        result.put("heapBeforeMiB", heapBefore >> 20);
        result.put("heapAfterOutageMiB", heapAfter >> 20);
        result.put("lostAfterOutage", lost);
        output.result(result, out -> {
            out.printf(
                    Locale.ROOT,
                    "Kafka up    poll p50 %.2f ms, p99 %.2f ms; loss window %d ms; a full pass in %.2f s%n",
                    up.polls().percentileMs(0.5),
                    up.polls().percentileMs(0.99),
                    up.oldestUnsavedMs(),
                    up.longestPassMs() / 1e3);
            out.printf(
                    Locale.ROOT,
                    "Kafka down  poll p99 %.2f ms; backlog %d MiB; live heap from %d to %d MiB%n",
                    down.polls().percentileMs(0.99),
                    down.backlogBytes() >> 20,
                    heapBefore >> 20,
                    heapAfter >> 20);
            out.printf("Afterwards  %d entities differ from the store%n", lost);
        });
    }

    private static void flush(Rig rig, FrameLoop game) {
        Pending<Saved> flush = game.mesh.flush();
        pollUntil(rig, game, "everything to be saved", flush::isDone);
        flush.result();
    }

    private static void pollUntil(Rig rig, FrameLoop game, String what, BooleanSupplier condition) {
        rig.await(what, () -> {
            game.mesh.poll(LOADING_BUDGET);
            return condition.getAsBoolean();
        });
    }

    private static long liveHeapBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
