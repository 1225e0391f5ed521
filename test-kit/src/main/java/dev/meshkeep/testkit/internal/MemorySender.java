package dev.meshkeep.testkit.internal;

import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.SendOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out an incarnation's writes as the two Kafka producers do: each partition by itself. */
final class MemorySender {
    private final MemoryMesh mesh;
    private final Broker broker;
    private final long incarnation;
    private final List<Pipe> lanes;
    private final Pipe coordinator;
    private final SendOrder order;
    private boolean severed;

    MemorySender(MemoryMesh mesh, long incarnation, List<Pipe> lanes, Pipe coordinator, SendOrder order) {
        this.mesh = mesh;
        this.broker = mesh.broker();
        this.incarnation = incarnation;
        this.lanes = lanes;
        this.coordinator = coordinator;
        this.order = order;
    }

    /** Each partition may still get any first part of what was on its way. */
    void sever() {
        severed = true;
        lanes.forEach(lane -> lane.keepFirst(mesh.random().nextInt(lane.size() + 1)));
        coordinator.keepFirst(mesh.random().nextInt(2));
    }

    void pump() {
        while (!severed) {
            SendOrder.Write batch = order.take();
            if (batch == null) return;
            if (batch.transactional()) {
                attempt(batch);
            } else {
                write(batch, null, () -> landed(batch));
            }
        }
    }

    private void attempt(SendOrder.Write batch) {
        Broker.Transaction transaction = severed ? null : broker.begin(incarnation);
        if (transaction == null) return;
        write(batch, transaction, () -> {
            if (!severed) coordinator.add(() -> commit(batch, transaction));
        });
    }

    private void commit(SendOrder.Write batch, Broker.Transaction transaction) {
        if (broker.end(transaction, true) && !mesh.conditions().hidesCommit()) {

            landed(batch);
        } else {
            attempt(batch);
        }
    }

    private void write(SendOrder.Write batch, Broker.@Nullable Transaction transaction, Runnable whenAllLanded) {
        int[] left = {batch.items().size()};
        for (Batch.Item item : batch.items()) {
            lanes.get(item.partition()).add(() -> {
                broker.append(item.partition(), item.key(), item.request(), transaction);
                if (--left[0] == 0) whenAllLanded.run();
            });
        }
    }

    private void landed(SendOrder.Write batch) {
        order.landed(batch);
        pump();
    }
}
