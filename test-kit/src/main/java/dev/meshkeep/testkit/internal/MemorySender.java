package dev.meshkeep.testkit.internal;

import dev.meshkeep.worker.link.Batch;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Writes an incarnation's batches as the two Kafka producers do: partitions independently, transactions in turn. */
final class MemorySender {
    private final MemoryMesh mesh;
    private final Broker broker;
    private final long incarnation;
    private final List<Pipe> lanes;
    private final Pipe coordinator;
    private final LongConsumer onLanded;
    private final Queue<Batch> queue = new ArrayDeque<>();
    private int inFlight;
    private boolean inTransaction;
    private boolean severed;

    MemorySender(MemoryMesh mesh, long incarnation, List<Pipe> lanes, Pipe coordinator, LongConsumer onLanded) {
        this.mesh = mesh;
        this.broker = mesh.broker();
        this.incarnation = incarnation;
        this.lanes = lanes;
        this.coordinator = coordinator;
        this.onLanded = onLanded;
    }

    void add(Batch batch) {
        queue.add(batch);
        pump();
    }

    /** Each partition may still get any first part of what was on its way. */
    void sever() {
        severed = true;
        lanes.forEach(lane -> lane.keepFirst(mesh.random().nextInt(lane.size() + 1)));
        coordinator.keepFirst(mesh.random().nextInt(2));
    }

    private void pump() {
        while (!severed && !inTransaction && !queue.isEmpty()) {
            if (queue.element().atomic() && inFlight > 0) return;
            Batch batch = queue.remove();
            if (batch.atomic()) {
                inTransaction = true;
                batch.items().forEach(item -> item.request().setTransactional(true));
                attempt(batch);
            } else {
                inFlight++;
                write(batch, null, () -> {
                    inFlight--;
                    landed(batch);
                });
            }
        }
    }

    private void attempt(Batch batch) {
        Broker.Transaction transaction = severed ? null : broker.begin(incarnation);
        if (transaction == null) return;
        write(batch, transaction, () -> {
            if (!severed) coordinator.add(() -> commit(batch, transaction));
        });
    }

    private void commit(Batch batch, Broker.Transaction transaction) {
        if (broker.end(transaction, true) && !mesh.conditions().hidesCommit()) {
            inTransaction = false;
            landed(batch);
        } else {
            attempt(batch);
        }
    }

    private void write(Batch batch, Broker.@Nullable Transaction transaction, Runnable whenAllLanded) {
        int[] left = {batch.items().size()};
        for (Batch.Item item : batch.items()) {
            lanes.get(item.partition()).add(() -> {
                broker.append(item.partition(), item.key(), item.request(), transaction);
                if (--left[0] == 0) whenAllLanded.run();
            });
        }
    }

    private void landed(Batch batch) {
        onLanded.accept(batch.bytes());
        pump();
    }
}
