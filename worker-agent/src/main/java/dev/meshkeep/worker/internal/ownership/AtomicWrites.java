package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a game's mutation and writes its outcome atomically, or else puts everything back. */
public final class AtomicWrites {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final class Mutation implements Together {
        final Map<HeldEntity, Entity> before = new LinkedHashMap<>();
        final List<HeldEntity> spawned = new ArrayList<>();
        final Set<HeldEntity> destroyed = new LinkedHashSet<>();
        private boolean open;

        void run(Consumer<Together> gameCode) {
            open = true;
            try {
                guard.whileMutating(() -> gameCode.accept(this));
            } finally {
                open = false;
            }
        }

        @Override
        public <T> T spawn(EntityType<T> type, T entity, Place place) {
            requireOpen();
            HeldEntity created = placement.create(type, entity, place);
            residents.track(created);
            spawned.add(created);
            return entity;
        }

        @Override
        public void destroy(Object entity) {
            requireOpen();
            destroyed.add(roster.require(entity));
        }

        private void requireOpen() {
            if (!open) throw new IllegalStateException("this atomic save is over; use it only inside its mutation");
        }
    }

    private final long incarnation;
    private final Roster roster;
    private final Outbox outbox;
    private final Captures captures;
    private final Saves saves;
    private final Strays strays;
    private final Residents residents;
    private final Placement placement;
    private final Releases releases;
    private final Removals removals;
    private final ThreadGuard guard;

    public AtomicWrites(
            long incarnation,
            Roster roster,
            Outbox outbox,
            Captures captures,
            Saves saves,
            Strays strays,
            Residents residents,
            Placement placement,
            Releases releases,
            Removals removals,
            ThreadGuard guard) {
        this.incarnation = incarnation;
        this.roster = roster;
        this.outbox = outbox;
        this.captures = captures;
        this.saves = saves;
        this.strays = strays;
        this.residents = residents;
        this.placement = placement;
        this.releases = releases;
        this.removals = removals;
        this.guard = guard;
    }

    /** Adds the writes to the outbox. With an id, each version names the others, so that replay never shows a part. */
    public void run(@Nullable String id, Collection<?> members, Consumer<Together> gameCode) {
        Mutation mutation = new Mutation();
        for (Object member : members) mutation.before.computeIfAbsent(roster.require(member), captures::capture);
        Map<HeldEntity, Entity> after = new LinkedHashMap<>();
        Transaction transaction;
        try {
            mutation.run(gameCode);
            Stream.concat(mutation.before.keySet().stream(), mutation.spawned.stream())
                    .filter(entity -> entity.isStored() && !mutation.destroyed.contains(entity))
                    .forEach(entity -> after.put(entity, captures.capture(entity)));
            transaction = id == null ? null : describe(id, after.keySet(), mutation.destroyed);
        } catch (Throwable e) {
            putBack(mutation);
            throw e;
        }
        outbox.makeAtomic();
        after.forEach((entity, content) -> {
            saves.write(entity, content, "", transaction);
            saves.forget(entity);
        });
        // Innermost first, so that nothing is set down, and saved, that is about to be deleted.
        mutation.destroyed.stream()
                .sorted(Comparator.comparingInt(entity -> roster.tree(entity).size()))
                .toList()
                .forEach(entity -> removals.destroy(entity, transaction));
        mutation.spawned.stream().filter(entity -> !entity.isGone()).forEach(strays::reconsiderIfAway);
    }

    private Transaction describe(String id, Set<HeldEntity> saved, Set<HeldEntity> destroyed) {
        List<TransactionMember> members = Stream.concat(
                        saved.stream(), destroyed.stream().filter(entity -> entity.lastSent() != null))
                .map(entity -> new TransactionMember(entity.key, entity.epoch))
                .toList();
        if (members.size() > Limits.MAX_TRANSACTION_MEMBERS) {
            throw new IllegalArgumentException("%s writes %d entities, over the limit of %d"
                    .formatted(id, members.size(), Limits.MAX_TRANSACTION_MEMBERS));
        }
        return new Transaction(id, incarnation, outbox.nextSequence(), members);
    }

    private void putBack(Mutation mutation) {
        mutation.spawned.forEach(residents::untrack);
        Map<HeldEntity, Entity> spoilt = new LinkedHashMap<>(mutation.before);
        spoilt.entrySet().removeIf(member -> putBack(member.getKey(), member.getValue()));
        // Half a trade must never be saved, so such a member leaves, and comes back as it was before.
        spoilt.forEach(saves::writeLast);
        spoilt.keySet().forEach(entity -> releases.dropUnsaved(entity, 0));
    }

    private boolean putBack(HeldEntity entity, Entity content) {
        try {
            captures.applyState(entity, content);
            Captures.applyMotion(entity, content.getMotion());
            // Custom state that was empty has no entry from which it could be put back.
            return namesIn(captures.capture(entity)).equals(namesIn(content));
        } catch (Throwable thrown) {
            LOG.error(
                    "{} cannot be put back as it was before an atomic save failed, so it is unloaded",
                    entity.key,
                    thrown);
            return false;
        }
    }

    private static Set<String> namesIn(Entity content) {
        return StateBlob.parse(StateBlob.bytesOf(content.getState())).keySet();
    }
}
