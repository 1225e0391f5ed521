package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Worker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes entities to another worker, through the log. */
final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private record Packed(Tracked entity, Entity content, ByteBuffer travelling) {}

    private final Life life;
    private long parcels;

    Handovers(Life life) {
        this.life = life;
    }

    /** Everything that goes with an entity: its riders, the groups of any of them, and those members' carriers. */
    List<Tracked> unitOf(Tracked root) {
        List<Tracked> unit = life.roster.tree(root);
        Set<Tracked> roots = new HashSet<>(List.of(root));
        Set<Long> groups = new HashSet<>();
        for (int i = 0; i < unit.size(); i++) {
            long group = unit.get(i).group;
            if (group == 0 || !groups.add(group)) continue;
            for (Tracked member : life.roster.inGroup(group)) {
                Tracked other = life.roster.rootOf(member);
                if (!other.isScene() && roots.add(other)) unit.addAll(life.roster.tree(other));
            }
        }
        return unit;
    }

    /** Freezes the unit for good and sends it, unless the target is not an active member. */
    boolean send(Tracked root, long target, long leaseEpoch) {
        Optional<Holder> holder = life.directory.holder(target);
        if (holder.isEmpty()) return false;
        List<Tracked> unit = unitOf(root);
        warnIfSplit(unit);
        List<Packed> packed = new ArrayList<>();
        for (Tracked entity : unit) {
            Entity content = life.saves.captureOrLastGood(entity);
            if (content != null) packed.add(new Packed(entity, content, ByteBuffer.wrap(travelling(entity))));
        }
        if (packed.size() > 1) life.outbox.makeAtomic();
        long id = ++parcels;
        for (Packed member : packed) {
            Tracked entity = member.entity();
            Parcel parcel = new Parcel(id, packed.size(), leaseEpoch, entity.group, member.travelling());
            int bytes = member.content().getState().remaining()
                    + member.travelling().remaining();
            life.outbox.addLast(entity.key, new HandOver(entity.epoch, target, parcel, member.content()), bytes);
            if (entity.dirty) life.outbox.changedAt(entity.partition, entity.markedNanos);
            life.counters.handedOut++;
            life.leave(entity, Departure.Kind.HANDED_OVER, holder);
        }
        // What is left is transient and could not be captured.
        unit.stream().filter(entity -> !entity.gone).forEach(entity -> life.leave(entity, Departure.Kind.UNLOADED));
        return true;
    }

    private byte[] travelling(Tracked entity) {
        try {
            return life.captures.travelling(entity);
        } catch (RuntimeException e) {
            LOG.warn("{} leaves without its handover-only fields: {}", entity.key, e.getMessage());
            return new byte[0];
        }
    }

    private void warnIfSplit(List<Tracked> unit) {
        unit.stream()
                .map(entity -> entity.group)
                .filter(life.directory::isSplit)
                .distinct()
                .forEach(group -> {
                    life.counters.splitGroups++;
                    LOG.warn(
                            "cohesion group {} has members on another worker too; only those here are handed over",
                            group);
                });
    }
}
