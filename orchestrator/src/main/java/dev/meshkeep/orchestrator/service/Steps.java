package dev.meshkeep.orchestrator.service;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Freeze;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Performs a leader's fences and clears, each until it succeeds, off the thread that listens. */
final class Steps implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Steps.class);
    private static final long RETRY_MS = 100;
    private static final int FENCES_AT_ONCE = 8;
    private final Requester requester;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(FENCES_AT_ONCE, task -> {
        Thread daemon = new Thread(task, "meshkeep-fences");
        daemon.setDaemon(true);
        return daemon;
    });
    private final Queue<java.util.function.Consumer<Orchestrator>> finished = new ConcurrentLinkedQueue<>();
    private int unreported;

    Steps(MeshConfig config) {

        requester = Requester.open(config, Duration.ofSeconds(5));
        // No worker has incarnation 0. This keeps a fence's connections open and its code loaded.
        var unused = threads.scheduleWithFixedDelay(
                () -> IntStream.range(0, requester.partitions()).forEach(partition -> {
                    var unusedToo = requester.ask(partition, new Freeze(0L, 0L));
                }),
                0,
                1,
                TimeUnit.MINUTES);
    }

    long sender() {
        return requester.sender();
    }

    boolean isBusy() {
        return unreported > 0;
    }

    void start(Decisions.Step step) {
        unreported++;
        attempt(step, 0);
    }

    void report(Orchestrator orchestrator) {
        for (var done = finished.poll(); done != null; done = finished.poll()) {
            unreported--;
            done.accept(orchestrator);
        }
    }

    private void attempt(Decisions.Step step, int failures) {
        var unused = CompletableFuture.completedFuture(step)
                .thenComposeAsync(this::perform, threads)
                .whenComplete((done, failure) -> {
                    if (failure == null || threads.isShutdown()) return;
                    if (failures % 50 == 0)
                        LOG.warn("{} has not succeeded yet, and is repeated: {}", step, failure.getMessage());
                    var unusedToo =
                            threads.schedule(() -> attempt(step, failures + 1), RETRY_MS, TimeUnit.MILLISECONDS);
                });
    }

    private CompletableFuture<Void> perform(Decisions.Step step) {
        if (step instanceof Decisions.ClearStep clear) {
            return requester
                    .clear(clear.by())
                    .thenAccept(deleted -> finished.add(orchestrator -> orchestrator.cleared(clear.id(), deleted)));
        }
        long incarnation = ((Decisions.FenceStep) step).incarnation();
        requester.fence(incarnation);
        finished.add(orchestrator -> orchestrator.fenced(incarnation));
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        requester.close();
    }
}
