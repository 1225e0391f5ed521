package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.Worker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes entities to another worker, through the log. */
final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** How an attempt ended. */
    enum Outcome {
        SENT,
        /** The target is not an active member. */
        NO_TARGET,
        /** The target's build cannot read a member of the unit, or the unit is too large for one transaction. */
        REFUSED
    }

    /** Well within what a transaction commits before it times out. */
    private static final long MAX_UNIT_BYTES = 512L << 20;

    private record Packed(Tracked entity, Entity content, ByteBuffer travelling, boolean changed) {}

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

    /** Freezes the unit for good and sends it, if the target can take all of it. */
    Outcome send(Tracked root, long target, long leaseEpoch) {
        Optional<Holder> holder = life.directory.holder(target);
        if (holder.isEmpty()) return Outcome.NO_TARGET;
        Member receiver = Objects.requireNonNull(life.directory.member(target));
        List<Tracked> unit = unitOf(root);
        List<Packed> packed = new ArrayList<>();
        long unitBytes = 0;
        for (Tracked entity : unit) {
            Entity content = life.saves.captureOrLastGood(entity);
            if (content == null) continue;
            boolean changed = entity.isStored() && !content.getState().equals(entity.sentState);
            Packed member = new Packed(entity, content, ByteBuffer.wrap(travelling(entity)), changed);
            packed.add(member);
            // It is sent either way, and a large unit has no room for the last save beside it.
            if (changed) entity.sent(content);
            unitBytes += content.getState().remaining() + member.travelling().remaining();
            Optional<String> obstacle = unitBytes > MAX_UNIT_BYTES
                    ? Optional.of("with its riders and its group it is over the limit of %d MiB"
                            .formatted(MAX_UNIT_BYTES >> 20))
                    : life.builds.obstacle(receiver, content);
            if (obstacle.isPresent()) {
                if (root.refusedBy != target)
                    LOG.warn(
                            "{} stays here, and does not go to {}: {}", root.key, receiver.getWorker(), obstacle.get());
                root.refusedBy = target;
                packed.stream()
                        .filter(Packed::changed)
                        .forEach(one -> life.saves.writeWhole(one.entity(), one.content()));
                return Outcome.REFUSED;
            }
        }
        warnIfSplit(unit);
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
        return Outcome.SENT;
    }

    private byte[] travelling(Tracked entity) {
        try {
            return life.captures.travelling(entity);
        } catch (Throwable e) {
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
