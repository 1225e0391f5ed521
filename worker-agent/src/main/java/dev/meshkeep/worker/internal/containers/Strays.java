package dev.meshkeep.worker.internal.containers;

import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The entities that may be on the wrong worker. One is looked at when something has happened to it, and not all the time: a
 * group member or a player can rightly stay in a container that another worker has.
 */
public final class Strays {
    private static final long RETRY_NANOS = 250_000_000;

    private final FrameClock clock;
    private final Roster roster;
    private final LeaseTable leaseTable;
    private final Set<HeldEntity> queued = new LinkedHashSet<>();

    /** Those that could not go when they were last looked at. */
    private final Set<HeldEntity> waiting = new LinkedHashSet<>();

    private final Set<Long> shrunkGroups = new LinkedHashSet<>();
    private long retryAtNanos;

    public Strays(FrameClock clock, Roster roster, LeaseTable leaseTable) {
        this.clock = clock;
        this.roster = roster;
        this.leaseTable = leaseTable;
        retryAtNanos = clock.nowNanos();
    }

    public void reconsider(HeldEntity entity) {
        waiting.remove(entity);
        queued.add(entity);
    }

    public void reconsiderIfAway(HeldEntity entity) {
        if (!leaseTable.isAtHome(entity)) reconsider(entity);
    }

    /** Entities that belong together stay while any of them is in a container of this worker. */
    public void reconsiderIfHomeless(Collection<HeldEntity> together) {
        boolean homeless = together.stream().noneMatch(leaseTable::isAtHome);
        // A rider whose carrier is elsewhere seeks it in any case, and brings the others along.
        together.stream()
                .filter(entity -> homeless || roster.rootOf(entity).isAboard())
                .forEach(this::reconsider);
    }

    /** A carrier may have been here only for the group of a rider, at any depth, who has gone since. */
    public void reconsiderIfUnbound(HeldEntity carrier) {
        if (carrier.isAboard() || carrier.isPlayer() || leaseTable.isAtHome(carrier)) return;
        if (roster.tree(carrier).stream().allMatch(entity -> entity.group() == 0)) reconsider(carrier);
    }

    /** What is left of a group may have been here only for the member that went. */
    public void groupShrank(long group) {
        shrunkGroups.add(group);
    }

    public void retrySoon() {
        retryAtNanos = clock.nowNanos();
    }

    public boolean includes(HeldEntity entity) {
        return queued.contains(entity) || waiting.contains(entity);
    }

    /** Queues those whose turn has come, and says whether the waiting ones are among them. */
    public boolean gather() {
        shrunkGroups.forEach(group -> reconsiderIfHomeless(roster.inGroup(group)));
        shrunkGroups.clear();
        if (!queued.isEmpty() || clock.nowNanos() - retryAtNanos < 0) return false;
        retryAtNanos = clock.nowNanos() + RETRY_NANOS;
        queued.addAll(waiting);
        waiting.clear();
        return true;
    }

    public boolean hasNext() {
        return !queued.isEmpty();
    }

    public HeldEntity takeNext() {
        HeldEntity first = queued.iterator().next();
        queued.remove(first);
        return first;
    }

    public void tryAgainLater(HeldEntity entity) {
        queued.remove(entity);
        waiting.add(entity);
    }
}
