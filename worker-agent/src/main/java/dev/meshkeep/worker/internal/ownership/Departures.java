package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.Leases;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.PlannerHints;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.placing.Riders;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides where {@linkplain Strays strays} go: to another worker, back into the store, or nowhere yet. */
public final class Departures {

    private static final Duration ASK_FOR_CARRIER_EVERY = Duration.ofSeconds(1);

    private final long incarnation;
    private final Roster roster;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Backlog backlog;
    private final LeaseTable leaseTable;
    private final Strays strays;
    private final Releases releases;
    private final Riders riders;
    private final Leases leases;
    private final Handovers handovers;
    private final Callbacks callbacks;
    private final PlannerHints hints;
    private final Directory directory;

    /** Containers with an entity that has somewhere to go, and cannot go yet. */
    private final Set<String> blocked = new HashSet<>();

    private final Set<String> soughtCarriers = new HashSet<>();

    /** Those that wait for a game in another process to give them up. */
    private final Set<HeldEntity> recalled = new HashSet<>();

    private final Map<HeldEntity, List<HeldEntity>> recalledWith = new HashMap<>();

    /** A player has no other worker that can read it. */
    private boolean stranded;

    public Departures(
            long incarnation,
            Roster roster,
            Outbox outbox,
            Inbox inbox,
            Backlog backlog,
            LeaseTable leaseTable,
            Strays strays,
            Releases releases,
            Riders riders,
            Leases leases,
            Handovers handovers,
            Callbacks callbacks,
            PlannerHints hints,
            Directory directory) {
        this.incarnation = incarnation;
        this.roster = roster;
        this.outbox = outbox;
        this.inbox = inbox;
        this.backlog = backlog;
        this.leaseTable = leaseTable;
        this.strays = strays;
        this.releases = releases;
        this.riders = riders;
        this.leases = leases;
        this.handovers = handovers;
        this.callbacks = callbacks;
        this.hints = hints;
        this.directory = directory;
    }

    public boolean isIdle() {
        return !strays.hasNext() && blocked.isEmpty() && !stranded;
    }

    public void run(Budget budget, boolean draining) {
        if (strays.gather()) {
            blocked.clear();
            stranded = false;
        }
        while (strays.hasNext() && budget.allowsStep()) {
            HeldEntity entity = strays.takeNext();
            if (!entity.isGone()) settleAgain(entity, draining);
            outbox.sendIfLarge();
            callbacks.run();
        }
        if (!strays.hasNext()) leases.emptiedExcept(blocked);
    }

    /** Sends an entity where it belongs, or returns false to have it looked at again. */
    private boolean settle(HeldEntity root, boolean draining) {
        if (root.isPinned() || recalled.contains(root)) {
            blocked.add(root.location().getContainer());
            return false;
        }
        if (root.isAboard()) {
            seekCarrier(root.location().getCarrier());
            return false;
        }
        String container = root.location().getContainer();
        if (container.isEmpty() || leaseTable.has(container)) return true;
        Lease lease = directory.lease(container);
        // It is this worker's, and waits for its turn to be restored.
        if (lease != null && lease.getOwner() == incarnation) return false;
        boolean ownerless = lease == null || lease.getOwner() == 0;
        if (ownerless && !root.isScene() && (hints.wants(container) || isNeeded(root))) return false;
        if (backlog.mayHandOver()) {
            Runnable retry = retryOf(root, () -> settleAgain(root, draining));
            if (ownerless || root.isScene()) return unload(root, retry);
            Lease owned = Objects.requireNonNull(lease);
            Handovers.Outcome outcome = send(root, owned.getOwner(), owned.getEpoch(), retry);
            if (outcome == Handovers.Outcome.SENT) return true;
            if (outcome == Handovers.Outcome.REFUSED) return draining && rehome(root, retry);
        }
        blocked.add(container);
        return false;
    }

    /** This worker is leaving, and the entity cannot go where it belongs. A player waits for a build that can have it. */
    private boolean rehome(HeldEntity root, Runnable retry) {
        if (!isNeeded(root)) return unload(root, retry);
        for (Member other : directory.successorsOf(incarnation).toList()) {
            Handovers.Outcome outcome = send(root, other.getIncarnation(), 0, retry);
            if (outcome == Handovers.Outcome.SENT) return true;
            if (outcome == Handovers.Outcome.RECALLED) break;
        }
        stranded = true;
        return false;
    }

    private boolean unload(HeldEntity root, Runnable retry) {
        if (!releases.isGivenUp(root, Departure.Kind.UNLOADED, Optional.empty(), retry)) {
            awaitRecall(root, List.of(root));
            return false;
        }
        releases.unload(root);
        return true;
    }

    private Handovers.Outcome send(HeldEntity root, long target, long leaseEpoch, Runnable retry) {
        Handovers.Outcome outcome = handovers.send(root, target, leaseEpoch, retry);
        if (outcome == Handovers.Outcome.RECALLED) awaitRecall(root, handovers.unitOf(root));
        return outcome;
    }

    private void awaitRecall(HeldEntity root, List<HeldEntity> unit) {
        recalled.addAll(unit);
        recalledWith.put(root, unit);
        blocked.add(root.location().getContainer());
    }

    private Runnable retryOf(HeldEntity root, Runnable attempt) {
        return () -> {
            recalledWith.getOrDefault(root, List.of()).forEach(recalled::remove);
            recalledWith.remove(root);
            if (!root.isGone()) attempt.run();
            outbox.sendIfLarge();
            // Its container counts as blocked until the strays are looked at again.
            strays.retrySoon();
        };
    }

    private void settleAgain(HeldEntity entity, boolean draining) {
        if (!settle(roster.rootOf(entity), draining)) strays.tryAgainLater(entity);
    }

    /** A player is never put to sleep with the ground that it stands on, nor is a part of a group. */
    private boolean isNeeded(HeldEntity root) {
        List<HeldEntity> unit = handovers.unitOf(root);
        return unit.stream().anyMatch(entity -> entity.isPlayer() || leaseTable.isAtHome(entity));
    }

    private void seekCarrier(String key) {
        if (!soughtCarriers.add(key)) return;
        inbox.expect(outbox.add(key, new Peek()), Peeked.class, answer -> {
            callbacks.postAfter(ASK_FOR_CARRIER_EVERY, () -> soughtCarriers.remove(key));
            if (roster.withKey(key) != null) return;
            for (HeldEntity rider : roster.in(Places.carrier(key))) {
                if (!rider.isGone()) follow(rider, answer.getFound());
            }
        });
    }

    private void follow(HeldEntity rider, @Nullable EntityRecord carrier) {
        if (carrier == null) {
            riders.setDown(rider, Placement.NOWHERE, HeldEntity.AT_REST);
        } else if (carrier.getEntity().getWreck()) {
            riders.setDown(
                    rider,
                    carrier.getEntity().getLocation(),
                    carrier.getEntity().getMotion());
        } else if (carrier.getHolder() != incarnation && backlog.mayHandOver() && !recalled.contains(rider)) {
            String carrierKey = rider.location().getCarrier();
            send(rider, carrier.getHolder(), 0, retryOf(rider, () -> {
                if (rider.location().getCarrier().equals(carrierKey) && roster.withKey(carrierKey) == null)
                    follow(rider, carrier);
            }));
        }
    }
}
