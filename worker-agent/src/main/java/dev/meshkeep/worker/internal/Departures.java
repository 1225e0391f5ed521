package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Member;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.worker.internal.Tracked.Unsettled;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides where entities go that may be on the wrong worker. It looks at an entity when something happened to it, and not
 * all the time: a group member or a player can rightly stay in a container that another worker has.
 */
final class Departures {
    private static final long RETRY_NANOS = 250_000_000;
    private static final Duration ASK_FOR_CARRIER_EVERY = Duration.ofSeconds(1);

    private final Life life;
    private final Handovers handovers;
    private final Queue<Tracked> queued = new ArrayDeque<>();
    private final List<Tracked> waiting = new ArrayList<>();

    /** Containers with an entity that has somewhere to go, and cannot go yet. */
    private final Set<String> blocked = new HashSet<>();

    private final Set<String> soughtCarriers = new HashSet<>();
    private final Set<Long> shrunkGroups = new LinkedHashSet<>();
    /** A player has no other worker that can read it. */
    private boolean stranded;

    private long retryAtNanos;

    Departures(Life life) {
        this.life = life;
        this.handovers = new Handovers(life);
        this.retryAtNanos = life.nowNanos;
    }

    void reconsider(Tracked entity) {
        if (entity.unsettled != Unsettled.QUEUED) queued.add(entity);
        entity.unsettled = Unsettled.QUEUED;
    }

    void reconsiderIfAway(Tracked entity) {
        if (!isAtHome(entity)) reconsider(entity);
    }

    /** Entities that belong together stay while any of them is in a container of this worker. */
    void reconsiderIfHomeless(Collection<Tracked> together) {
        boolean homeless = together.stream().noneMatch(this::isAtHome);
        // A rider whose carrier is elsewhere seeks it in any case, and brings the others along.
        together.stream()
                .filter(entity -> homeless || life.roster.rootOf(entity).isAboard())
                .forEach(this::reconsider);
    }

    /** A carrier may have been here only for the group of a rider, at any depth, who has gone since. */
    void reconsiderIfUnbound(Tracked carrier) {
        if (carrier.isAboard() || carrier.isPlayer() || isAtHome(carrier)) return;
        if (life.roster.tree(carrier).stream().allMatch(entity -> entity.group == 0)) reconsider(carrier);
    }

    /** What is left of a group may have been here only for the member that went. */
    void groupShrank(long group) {
        shrunkGroups.add(group);
    }

    void retrySoon() {
        retryAtNanos = life.nowNanos;
    }

    boolean isIdle() {
        return queued.isEmpty() && blocked.isEmpty() && !stranded;
    }

    void run(Budget budget) {
        shrunkGroups.forEach(group -> reconsiderIfHomeless(life.roster.inGroup(group)));
        shrunkGroups.clear();
        if (queued.isEmpty() && life.nowNanos - retryAtNanos >= 0) {
            retryAtNanos = life.nowNanos + RETRY_NANOS;
            blocked.clear();
            stranded = false;
            waiting.stream()
                    .filter(entity -> entity.unsettled == Unsettled.WAITING)
                    .forEach(this::reconsider);
            waiting.clear();
        }
        while (!queued.isEmpty() && budget.allowsStep()) {
            Tracked entity = queued.remove();
            entity.unsettled = Unsettled.NO;
            if (!entity.gone && !settle(life.roster.rootOf(entity))) {
                entity.unsettled = Unsettled.WAITING;
                waiting.add(entity);
            }
            life.outbox.sendIfLarge();
            life.callbacks.run();
        }
        if (queued.isEmpty()) life.leases.emptiedExcept(blocked);
    }

    private boolean isAtHome(Tracked entity) {
        return life.leases.has(life.roster.containerOf(entity));
    }

    /** Sends an entity where it belongs, or returns false to have it looked at again. */
    private boolean settle(Tracked root) {
        if (root.isAboard()) {
            seekCarrier(root.location.getCarrier());
            return false;
        }
        String container = root.location.getContainer();
        if (container.isEmpty() || life.leases.has(container)) return true;
        Lease lease = life.directory.lease(container);
        // It is this worker's, and waits for its turn to be restored.
        if (lease != null && lease.getOwner() == life.incarnation) return false;
        boolean ownerless = lease == null || lease.getOwner() == 0;
        if (ownerless && !root.isScene() && (life.wishes.wants(container) || isNeeded(root))) return false;
        if (life.mayHandOver()) {
            if (ownerless || root.isScene()) {
                life.removals.unload(root);
                return true;
            }
            Lease owned = Objects.requireNonNull(lease);
            Handovers.Outcome outcome = handovers.send(root, owned.getOwner(), owned.getEpoch());
            if (outcome == Handovers.Outcome.SENT) return true;
            if (outcome == Handovers.Outcome.REFUSED) return life.draining && rehome(root);
        }
        blocked.add(container);
        return false;
    }

    /** This worker is leaving, and the entity cannot go where it belongs. A player waits for a build that can have it. */
    private boolean rehome(Tracked root) {
        if (!isNeeded(root)) {
            life.removals.unload(root);
            return true;
        }
        for (Member other : life.directory.successorsOf(life.incarnation).toList()) {
            if (handovers.send(root, other.getIncarnation(), 0) == Handovers.Outcome.SENT) return true;
        }
        stranded = true;
        return false;
    }

    /** A player is never put to sleep with the ground that it stands on, nor is a part of a group. */
    private boolean isNeeded(Tracked root) {
        List<Tracked> unit = handovers.unitOf(root);
        return unit.stream().anyMatch(entity -> entity.isPlayer() || isAtHome(entity));
    }

    private void seekCarrier(String key) {
        if (!soughtCarriers.add(key)) return;
        life.inbox.expect(life.outbox.add(key, new Peek()), Peeked.class, answer -> {
            life.callbacks.postAfter(ASK_FOR_CARRIER_EVERY, () -> soughtCarriers.remove(key));
            if (life.roster.withKey(key) != null) return;
            for (Tracked rider : life.roster.in(Places.carrier(key))) {
                if (!rider.gone) follow(rider, answer.getFound());
            }
        });
    }

    private void follow(Tracked rider, @Nullable EntityRecord carrier) {
        if (carrier == null) {
            life.removals.setDown(rider, Placement.NOWHERE, Tracked.AT_REST);
        } else if (carrier.getEntity().getWreck()) {
            life.removals.setDown(
                    rider,
                    carrier.getEntity().getLocation(),
                    carrier.getEntity().getMotion());
        } else if (carrier.getHolder() != life.incarnation && life.mayHandOver()) {
            handovers.send(rider, carrier.getHolder(), 0);
        }
    }
}
