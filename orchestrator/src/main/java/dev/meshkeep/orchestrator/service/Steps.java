package dev.meshkeep.orchestrator.service;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.orchestrator.mesh.Decisions;
import dev.meshkeep.orchestrator.mesh.Fencing;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Performs a leader's fences and clears, each until it succeeds, off the thread that listens. */
final class Steps implements Fencing, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Steps.class);
    private static final long RETRY_MS = 100;
    private static final int FENCE_TIMEOUT_MS = 5_000;

    private final Topics topics;
    private final Admin admin;
    private final Requester requester;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "meshkeep-fences");
        daemon.setDaemon(true);
        return daemon;
    });
    private final Queue<java.util.function.Consumer<Orchestrator>> finished = new ConcurrentLinkedQueue<>();
    private int unreported;

    Steps(MeshConfig config) {
        topics = config.topics();
        requester = Requester.open(config, Duration.ofSeconds(5));
        admin = config.admin();
        // No worker has incarnation 0. This keeps a fence's connections open and its code loaded.
        var unused = thread.scheduleWithFixedDelay(
                () -> {
                    var unusedToo = fenceProducer(0).thenComposeAsync(done -> requester.barrier(), thread);
                },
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
                .thenComposeAsync(this::perform, thread)
                .whenComplete((done, failure) -> {
                    if (failure == null || thread.isShutdown()) return;
                    if (failures % 50 == 0)
                        LOG.warn("{} has not succeeded yet, and is repeated: {}", step, failure.getMessage());
                    var unusedToo = thread.schedule(() -> attempt(step, failures + 1), RETRY_MS, TimeUnit.MILLISECONDS);
                });
    }

    private CompletableFuture<Void> perform(Decisions.Step step) {
        if (step instanceof Decisions.ClearStep clear) {
            return requester
                    .clear(clear.by())
                    .thenAccept(deleted -> finished.add(orchestrator -> orchestrator.cleared(clear.id(), deleted)));
        }
        Decisions.FenceStep fence = (Decisions.FenceStep) step;
        return carryOut(fence).thenRun(() -> finished.add(orchestrator -> orchestrator.fenced(fence.incarnation())));
    }

    @Override
    public CompletableFuture<?> fencePartitions(long incarnation) {
        // Not on the admin client's thread, since a send may block.
        return CompletableFuture.completedFuture(incarnation).thenComposeAsync(requester::fence, thread);
    }

    @Override
    public CompletableFuture<Void> fenceProducer(long incarnation) {
        return admin.fenceProducers(
                        List.of(topics.transactionalId(incarnation)),
                        new FenceProducersOptions().timeoutMs(FENCE_TIMEOUT_MS))
                .all()
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public void close() {
        thread.shutdownNow();
        requester.close();
        admin.close(Duration.ZERO);
    }
}
