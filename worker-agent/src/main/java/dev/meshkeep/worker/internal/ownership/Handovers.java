package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Builds;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes entities to another worker, through the log. */
public final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** How an attempt ended. */
    enum Outcome {
        SENT,
        /** A game in another process has yet to give the unit up. */
        RECALLED,
        /** The target is not an active member. */
        NO_TARGET,
        /** The target's build cannot read a member of the unit, or the unit is too large. */
        REFUSED
    }

    /** A unit is in memory whole, on both workers. */
    private static final long MAX_UNIT_BYTES = 512L << 20;

    private record Packed(HeldEntity entity, Entity content, ByteBuffer travelling, boolean changed) {}

    private final Roster roster;
    private final Outbox outbox;
    private final Builds builds;
    private final Captures captures;
    private final Saves saves;
    private final Residents residents;
    private final Counters counters;
    private final Directory directory;
    private final RemoteGame game;
    /** The last incarnation that each could not be handed to, so that this is logged once. */
    private final Map<HeldEntity, Long> refusedBy = new WeakHashMap<>();

    private long parcels;

    public Handovers(
            Roster roster,
            Outbox outbox,
            Builds builds,
            Captures captures,
            Saves saves,
            Residents residents,
            Counters counters,
            Directory directory,
            RemoteGame game) {
        this.game = game;
        this.roster = roster;
        this.outbox = outbox;
        this.builds = builds;
        this.captures = captures;
        this.saves = saves;
        this.residents = residents;
        this.counters = counters;
        this.directory = directory;
    }

    /** Everything that goes with an entity: its riders, the groups of any of them, and those members' carriers. */
    List<HeldEntity> unitOf(HeldEntity root) {
        List<HeldEntity> unit = roster.tree(root);
        Set<HeldEntity> roots = new HashSet<>(List.of(root));
        Set<Long> groups = new HashSet<>();
        for (int i = 0; i < unit.size(); i++) {
            long group = unit.get(i).group();
            if (group == 0 || !groups.add(group)) continue;
            for (HeldEntity member : roster.inGroup(group)) {
                HeldEntity other = roster.rootOf(member);
                if (!other.isScene() && roots.add(other)) unit.addAll(roster.tree(other));
            }
        }
        return unit;
    }

    /** Freezes the unit for good and sends it, if the target can take all of it. */
    public Outcome send(HeldEntity root, long target, long leaseEpoch, Runnable retry) {
        Optional<Holder> holder = directory.holder(target);
        if (holder.isEmpty()) return Outcome.NO_TARGET;
        Member receiver = Objects.requireNonNull(directory.member(target));
        List<HeldEntity> unit = unitOf(root);
        List<Packed> packed = new ArrayList<>();
        long unitBytes = 0;
        for (HeldEntity entity : unit) {
            Entity content = saves.captureOrLastGood(entity);
            if (content == null) continue;
            Entity last = entity.lastSent();
            boolean changed =
                    entity.isStored() && (last == null || !content.getState().equals(last.getState()));
            Packed member = new Packed(entity, content, ByteBuffer.wrap(travelling(entity)), changed);
            packed.add(member);
            // It is sent either way, and a large unit has no room for the last save beside it.
            if (changed) entity.storeHas(content);
            unitBytes += content.getState().remaining() + member.travelling().remaining();
            Optional<String> obstacle = unitBytes > MAX_UNIT_BYTES
                    ? Optional.of("with its riders and its group it is over the limit of %d MiB"
                            .formatted(MAX_UNIT_BYTES >> 20))
                    : builds.obstacle(receiver, content);
            if (obstacle.isPresent()) {
                if (!Objects.equals(refusedBy.put(root, target), target))
                    LOG.warn(
                            "{} stays here, and does not go to {}: {}", root.key, receiver.getWorker(), obstacle.get());

                saveChanged(packed);
                return Outcome.REFUSED;
            }
        }
        Supplier<List<Object>> objects =
                () -> unit.stream().map(entity -> entity.object).toList();
        // Only now, or a unit that can never go would be taken from its game again and again.
        if (!game.hasGivenUp(objects, Departure.Kind.HANDED_OVER, holder, retry)) {
            saveChanged(packed);
            return Outcome.RECALLED;
        }
        warnIfSplit(unit);
        if (packed.size() > 1) outbox.makeAtomic();
        long id = ++parcels;
        for (Packed member : packed) {
            HeldEntity entity = member.entity();
            Parcel parcel = new Parcel(id, packed.size(), leaseEpoch, entity.group(), member.travelling());
            int bytes = member.content().getState().remaining()
                    + member.travelling().remaining();
            outbox.addLast(entity.key, new HandOver(entity.epoch, target, parcel, member.content()), bytes);
            if (entity.isDirty()) outbox.changedAt(entity.partition, entity.markedNanos());
            counters.count(Counters.Event.HANDED_OUT);
            residents.leave(entity, Departure.Kind.HANDED_OVER, holder);
        }
        // What is left is transient and could not be captured.
        unit.stream()
                .filter(entity -> !entity.isGone())
                .forEach(entity -> residents.leave(entity, Departure.Kind.UNLOADED));
        return Outcome.SENT;
    }

    private void saveChanged(List<Packed> packed) {
        packed.stream().filter(Packed::changed).forEach(one -> saves.writeWhole(one.entity(), one.content()));
    }

    private byte[] travelling(HeldEntity entity) {
        try {
            return captures.travelling(entity);
        } catch (Throwable e) {
            LOG.warn("{} leaves without its handover-only fields: {}", entity.key, e.getMessage());
            return new byte[0];
        }
    }

    private void warnIfSplit(List<HeldEntity> unit) {
        unit.stream()
                .map(entity -> entity.group())
                .filter(directory::isSplit)
                .distinct()
                .forEach(group -> {
                    counters.count(Counters.Event.GROUP_SPLIT);
                    LOG.warn(
                            "cohesion group {} has members on another worker too; only those here are handed over",
                            group);
                });
    }
}
