package dev.meshkeep.orchestrator.mesh;

import java.util.concurrent.CompletableFuture;

/** The writes that end an incarnation, and their order. */
public interface Fencing {
    /** Aborts its open transaction, and keeps its producer from beginning another. */
    CompletableFuture<?> fenceProducer(long incarnation);

    /** Writes a fence to every partition, and awaits the verdicts. */
    CompletableFuture<?> fencePartitions(long incarnation);

    /** Once this has completed, call {@link Orchestrator#fenced}. If it fails, it can be repeated. */
    default CompletableFuture<?> carryOut(Decisions.FenceStep step) {
        // Abort first: an open transaction could otherwise land on both sides of the fence.
        return fenceProducer(step.incarnation()).thenCompose(done -> fencePartitions(step.incarnation()));
    }
}
