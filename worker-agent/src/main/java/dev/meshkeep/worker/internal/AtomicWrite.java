package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Together;
import dev.meshkeep.worker.Worker;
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

/** Runs a game's mutation and writes its outcome in one transaction, or else puts everything back. */
final class AtomicWrite implements Together {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Life life;
    private final Map<Tracked, Entity> before = new LinkedHashMap<>();
    private final List<Tracked> spawned = new ArrayList<>();
    private final Set<Tracked> destroyed = new LinkedHashSet<>();
    private boolean open;

    AtomicWrite(Life life, Collection<?> members) {
        this.life = life;
        for (Object member : members) before.computeIfAbsent(life.roster.require(member), life.captures::capture);
    }

    @Override
    public <T> T spawn(EntityType<T> type, T entity, Place place) {
        requireOpen();
        Tracked created = life.placement.create(type, entity, place);
        life.track(created);
        spawned.add(created);
        return entity;
    }

    @Override
    public void destroy(Object entity) {
        requireOpen();
        destroyed.add(life.roster.require(entity));
    }

    /** Adds the writes to the outbox. With an id, each version names the others, so that replay never shows a part. */
    void run(@Nullable String id, Consumer<Together> mutation) {
        Map<Tracked, Entity> after = new LinkedHashMap<>();
        Transaction transaction;
        try {
            open = true;
            life.guard.whileMutating(() -> mutation.accept(this));
            Stream.concat(before.keySet().stream(), spawned.stream())
                    .filter(entity -> entity.isStored() && !destroyed.contains(entity))
                    .forEach(entity -> after.put(entity, life.captures.capture(entity)));
            transaction = id == null ? null : describe(id, after.keySet());
        } catch (Throwable e) {
            putBack();
            throw e;
        } finally {
            open = false;
        }
        life.outbox.makeAtomic();
        after.forEach((entity, content) -> {
            life.saves.write(entity, content, "", transaction);
            life.saves.forget(entity);
        });
        // Innermost first, so that nothing is set down, and saved, that is about to be deleted.
        destroyed.stream()
                .sorted(Comparator.comparingInt(
                        entity -> life.roster.tree(entity).size()))
                .toList()
                .forEach(entity -> life.removals.destroy(entity, transaction));
        spawned.stream().filter(entity -> !entity.gone).forEach(life.departures::reconsiderIfAway);
    }

    private Transaction describe(String id, Set<Tracked> saved) {
        List<TransactionMember> members = Stream.concat(
                        saved.stream(), destroyed.stream().filter(entity -> entity.lastSent != null))
                .map(entity -> new TransactionMember(entity.key, entity.epoch))
                .toList();
        if (members.size() > Limits.MAX_TRANSACTION_MEMBERS) {
            throw new IllegalArgumentException("%s writes %d entities, over the limit of %d"
                    .formatted(id, members.size(), Limits.MAX_TRANSACTION_MEMBERS));
        }
        return new Transaction(id, life.incarnation, life.outbox.nextSequence(), members);
    }

    private void putBack() {
        spawned.forEach(life::untrack);
        Map<Tracked, Entity> spoilt = new LinkedHashMap<>(before);
        spoilt.entrySet().removeIf(member -> putBack(member.getKey(), member.getValue()));
        // Half a trade must never be saved, so such a member leaves, and comes back as it was before.
        spoilt.forEach((entity, content) -> {
            if (entity.isStored()) life.saves.write(entity, content, "", null);
            entity.spoilt = true;
        });
        spoilt.keySet().forEach(entity -> life.removals.dropUnsaved(entity, 0));
    }

    private boolean putBack(Tracked entity, Entity content) {
        try {
            life.captures.applyState(entity, content);
            Captures.applyMotion(entity, content.getMotion());
            // Custom state that was empty has no entry from which it could be put back.
            return namesIn(life.captures.capture(entity)).equals(namesIn(content));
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

    private void requireOpen() {
        if (!open) throw new IllegalStateException("this atomic save is over; use it only inside its mutation");
    }
}
