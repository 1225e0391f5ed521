package dev.meshkeep.lab.simulation;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Finish;
import dev.meshkeep.schemas.event.Freeze;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Follows which atomic batches are only partly applied, by a count of its own. */
final class AtomicBatches {
    private record Lane(long sender, int partition) {}

    private final World world;
    private final int partitions;
    private final Map<Lane, Long> announced = new HashMap<>();
    private final Map<Lane, Long> taken = new HashMap<>();
    private final Set<Lane> frozen = new HashSet<>();
    private final Set<Lane> behind = new HashSet<>();

    AtomicBatches(World world, int partitions) {
        this.world = world;
        this.partitions = partitions;
    }

    void onRequest(int partition, Request request) {
        Object body = request.getBody();
        Lane lane = new Lane(request.getSender(), partition);
        if (body instanceof Freeze freeze) frozen.add(new Lane(freeze.getIncarnation(), partition));
        if (body instanceof Fence fence) note(taken, new Lane(fence.getIncarnation(), partition), Long.MAX_VALUE);
        if (body instanceof Finish finish) {
            long last = taken.getOrDefault(new Lane(finish.getIncarnation(), partition), 0L);
            finish.getParts()
                    .forEach(part ->
                            world.meet(part.getSequence() > last ? HardCase.PART_FINISHED : HardCase.PART_REPEATED));
        }
        if (body instanceof Intent intent) {
            if (intent.getContinues()) world.meet(HardCase.INTENT_IN_PAGES);
            for (Part part : intent.getParts())
                note(
                        announced,
                        new Lane(request.getSender(), Topics.partitionOf(part.getKey(), partitions)),
                        part.getSequence());
        } else if (request.getTransactional() && !frozen.contains(lane)) {
            note(taken, lane, request.getSequence());
        }
    }

    boolean isFrozen(long incarnation, int partition) {
        return frozen.contains(new Lane(incarnation, partition));
    }

    /** With no request waiting, whether each batch is applied whole or not at all. */
    boolean areWhole() {
        return behind.isEmpty();
    }

    private void note(Map<Lane, Long> highest, Lane lane, long sequence) {
        highest.merge(lane, sequence, Math::max);
        if (announced.getOrDefault(lane, 0L) > taken.getOrDefault(lane, 0L)) {
            behind.add(lane);
        } else {
            behind.remove(lane);
        }
    }
}
