package dev.meshkeep.worker.internal.messaging;

import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.messaging.Mailbox.Item;
import dev.meshkeep.worker.internal.messaging.RemoteTurns.Handleable;
import dev.meshkeep.worker.internal.ownership.Parcels;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.type.Handlers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each entity with mail its turn, and finds the handler for each message, or else a worker that has one. */
public final class Deliveries {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Roster roster;
    private final Outbox outbox;
    private final Backlog backlog;
    private final Parcels parcels;
    private final Mailboxes mailboxes;
    private final HandlerRuns runs;
    private final RemoteTurns remote;
    private final OnDemand onDemand;
    private final OtherHandlers others;
    private final Callbacks callbacks;
    private final SchemaCatalog catalog;
    private final Set<String> warnedOf = new HashSet<>();

    public Deliveries(
            Roster roster,
            Outbox outbox,
            Backlog backlog,
            Parcels parcels,
            Mailboxes mailboxes,
            HandlerRuns runs,
            RemoteTurns remote,
            OnDemand onDemand,
            OtherHandlers others,
            Callbacks callbacks,
            SchemaCatalog catalog) {
        this.roster = roster;
        this.outbox = outbox;
        this.backlog = backlog;
        this.parcels = parcels;
        this.mailboxes = mailboxes;
        this.runs = runs;
        this.remote = remote;
        this.onDemand = onDemand;
        this.others = others;
        this.callbacks = callbacks;
        this.catalog = catalog;
    }

    public void run(Budget budget) {
        // It ends when every mailbox that is left has had a turn in vain.
        for (int idle = 0;
                idle < mailboxes.waitingTurns() && backlog.hasRoomForCheckpoints() && budget.allowsStep(); ) {
            long sequence = outbox.nextSequence();
            Mailbox mailbox = mailboxes.beginTurn();
            HeldEntity entity = roster.withKey(mailbox.key);
            boolean isHere = entity != null && entity.epoch == mailbox.epoch;
            if (entity != null && isHere) turn(entity, mailbox, budget);
            if (isHere || parcels.isGathering(mailbox.key)) {
                mailboxes.endTurn(mailbox);
            } else {
                mailboxes.drop(mailbox);
            }
            idle = outbox.nextSequence() == sequence && mailboxes.isWaiting(mailbox) ? idle + 1 : 0;
            outbox.sendIfLarge();
            callbacks.run();
        }
    }

    private void turn(HeldEntity entity, Mailbox mailbox, Budget budget) {
        boolean careful = mailbox.hasSuspects();
        if (careful && !outbox.isConfirmed(entity.partition, mailbox.awaitedSequence())) return;
        if (!remote.mayBegin(entity, mailbox)) return;
        onDemand.used(entity);
        HandlerRuns.Batch batch = runs.begin(entity);
        for (Item item; (item = mailbox.take()) != null; ) {
            Handleable next = resolve(entity, item);
            if (next != null && remote.isUsed()) {
                batch.write();
                remote.offer(entity, mailbox, next, later -> resolve(entity, later), () -> {
                    if (careful) clearSuspect(entity, mailbox);
                });
                return;
            }
            if (!(next == null
                    ? failIfNoBuildHandles(entity, item, batch)
                    : batch.run(item, next.handler(), next.body()))) mailbox.postpone(item);
            if (!batch.hasRoom() || (careful && batch.size() > 0) || !budget.allowsStep()) break;
        }
        batch.write();
        if (entity.isGone()) return;
        // Even with nothing to run, the store should know that this holder has outlived the messages.
        if (careful && (batch.size() > 0 || mailbox.awaitedSequence() == 0)) clearSuspect(entity, mailbox);
        Item unknown = entity.definition.handlers().isOnDemand() && !entity.isPinned() ? mailbox.firstUnknown() : null;
        if (unknown != null) others.find(entity, unknown.message()).ifPresent(other -> onDemand.passOn(entity, other));
    }

    private void clearSuspect(HeldEntity entity, Mailbox mailbox) {
        mailbox.clearedSuspect(outbox.add(entity.key, new Handled(entity.epoch, List.of(), null, null)));
    }

    /** Null if this build has no handler for it, or cannot read it. */
    private @Nullable Handleable resolve(HeldEntity entity, Item item) {
        Message message = item.message();
        Handlers handlers = entity.definition.handlers();
        Handlers.Handler handler =
                (message.getReturned() == null ? handlers.received() : handlers.returned()).get(message.getType());
        if (handler == null) return null;
        try {
            return new Handleable(item, handler, handler.message().body().decode(message.getBody(), catalog));
        } catch (StateException e) {
            leaveForAnotherBuild(entity, item, String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** False if the message has to wait. */
    private boolean failIfNoBuildHandles(HeldEntity entity, Item item, HandlerRuns.Batch batch) {
        if (item.isUnknown()) return false;
        if (!others.mayExist(entity, item.message()))
            return batch.fail(
                    item.message(),
                    FailureCause.NO_HANDLER,
                    "a " + entity.definition.name() + " has no handler for it");
        leaveForAnotherBuild(entity, item, "it has no handler");
        return false;
    }

    private void leaveForAnotherBuild(HeldEntity entity, Item item, String why) {
        item.markUnknown();
        String type = item.message().getType();
        if (warnedOf.add(entity.definition.name() + " " + type))
            LOG.warn("a {} for {} waits for another build, and so may others like it: {}", type, entity.key, why);
    }
}
