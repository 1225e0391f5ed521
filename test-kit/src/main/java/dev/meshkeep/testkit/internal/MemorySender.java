package dev.meshkeep.testkit.internal;

import dev.meshkeep.worker.link.Batch;
import dev.meshkeep.worker.link.SendOrder;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Carries out an incarnation's writes as a Kafka producer does: each partition by itself. */
final class MemorySender {
    private final MemoryMesh mesh;
    private final List<Pipe> lanes;
    private final SendOrder order;
    private boolean severed;

    MemorySender(MemoryMesh mesh, List<Pipe> lanes, SendOrder order) {
        this.mesh = mesh;
        this.lanes = lanes;
        this.order = order;
    }

    /** Each partition may still get any first part of what was on its way. */
    void sever() {
        severed = true;
        lanes.forEach(lane -> lane.keepFirst(mesh.random().nextInt(lane.size() + 1)));
    }

    void pump() {
        for (SendOrder.Write write; !severed && (write = order.take(true)) != null; ) send(write);
    }

    private void send(SendOrder.Write write) {
        Collection<List<Batch.Item>> packets = mesh.conditions().splitsWrites()
                ? write.items().stream().map(List::of).toList()
                : write.items().stream()
                        .collect(Collectors.groupingBy(Batch.Item::partition, TreeMap::new, Collectors.toList()))
                        .values();
        int[] left = {packets.size()};
        for (List<Batch.Item> packet : packets) {
            lanes.get(packet.get(0).partition()).add(() -> {
                packet.forEach(item -> mesh.broker().append(item.partition(), item.key(), item.request()));
                if (--left[0] > 0) return;
                order.landed(write);
                pump();
            });
        }
    }
}
