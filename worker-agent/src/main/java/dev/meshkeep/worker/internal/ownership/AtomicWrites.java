package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.state.StateBlob;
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
import dev.meshkeep.worker.internal.saving.Sends;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a game's mutation and writes its outcome atomically, or else puts everything back. */
public final class AtomicWrites {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** The messages that a mutation of one entity has consumed. */
    public record Consumed(HeldEntity recipient, List<HandlerOutcome> outcomes, String reason) {}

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
    private final Reservations reservations;
    private final Sends sends;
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
            Reservations reservations,
            Sends sends,
            ThreadGuard guard) {
        this.reservations = reservations;
        this.sends = sends;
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
        Map<HeldEntity, Entity> before = new LinkedHashMap<>();
        for (Object member : members) before.computeIfAbsent(roster.require(member), captures::capture);
        Mutation mutation = attempt(id, before, gameCode, () -> {});
        outbox.makeAtomic();
        write(id, mutation, null);
    }

    /**
     * Runs the game's code on entities with a known state. Whatever it throws, they have that state again.
     *
     * @param beforeDrop runs if one cannot be put back, before that state is saved and the entity leaves
     */
    public Mutation attempt(
            @Nullable String id, Map<HeldEntity, Entity> before, Consumer<Together> gameCode, Runnable beforeDrop) {
        Mutation mutation = new Mutation(before, roster, residents, placement, reservations, sends);
        try {
            guard.whileMutating(() -> gameCode.accept(mutation));
            for (HeldEntity entity : before.keySet()) capture(entity, mutation);
            for (HeldEntity entity : mutation.spawned) capture(entity, mutation);
            int entities = mutation.after.size() + deletedBy(mutation).size();
            if (id != null && entities > Limits.MAX_TRANSACTION_MEMBERS) {
                throw new IllegalArgumentException("%s writes %d entities, over the limit of %d"
                        .formatted(id, entities, Limits.MAX_TRANSACTION_MEMBERS));
            }
            return mutation;
        } catch (Throwable e) {
            putBack(mutation, beforeDrop);
            throw e;
        } finally {
            mutation.close();
        }
    }

    /** Adds a mutation's writes to the outbox, which must be atomic if they are more than one. */
    public void write(@Nullable String id, Mutation mutation, @Nullable Consumed consumed) {
        SaveDescription description =
                new SaveDescription(id, incarnation, outbox.nextSequence(), mutation, deletedBy(mutation), consumed);
        mutation.after.forEach((entity, content) -> {
            if (consumed != null && entity.equals(consumed.recipient())) {
                saves.writeHandled(entity, content, consumed.reason(), description.of(entity), consumed.outcomes());
            } else {
                saves.write(entity, content, "", description.of(entity));
            }
            saves.forget(entity);
        });
        for (HeldEntity entity : mutation.spawned) {
            if (entity.lastSave() != null) reservations.used(entity.key);
        }
        if (consumed != null && mutation.destroyed.contains(consumed.recipient())) {
            HeldEntity recipient = consumed.recipient();
            outbox.add(
                    recipient.key, new Handled(recipient.epoch, consumed.outcomes(), null, description.ofAMessage()));
        }
        // Innermost first, so that nothing is set down, and saved, that is about to be deleted.
        mutation.destroyed.stream()
                .sorted(Comparator.comparingInt(entity -> roster.tree(entity).size()))
                .toList()
                .forEach(entity -> removals.destroy(entity, description.of(entity)));
        mutation.spawned.stream().filter(entity -> !entity.isGone()).forEach(strays::reconsiderIfAway);
        if (mutation.messages() > 0) send(mutation, description.ofAMessage());
    }

    private void send(Mutation mutation, @Nullable Transaction transaction) {
        mutation.sent.forEach(message -> sends.write(message, transaction));
        for (String timer : mutation.cancelled)
            outbox.add(MessageRecords.recipientOf(timer), new CancelTimer(MessageRecords.idOf(timer), transaction));
    }

    private void capture(HeldEntity entity, Mutation mutation) {
        if (entity.isStored() && !mutation.destroyed.contains(entity))
            mutation.after.put(entity, captures.capture(entity));
    }

    private static List<HeldEntity> deletedBy(Mutation mutation) {
        if (mutation.destroyed.isEmpty()) return List.of();
        return mutation.destroyed.stream()
                .filter(entity -> entity.lastSave() != null)
                .toList();
    }

    private void putBack(Mutation mutation, Runnable beforeDrop) {
        mutation.spawned.forEach(residents::untrack);
        Map<HeldEntity, Entity> spoilt = new LinkedHashMap<>(mutation.before);
        spoilt.entrySet().removeIf(member -> putBack(member.getKey(), member.getValue()));
        if (!spoilt.isEmpty()) beforeDrop.run();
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
