package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in what the store grants, and tells the game. What this incarnation cannot use goes back untouched. */
public final class Arrivals {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** Why a record has come. */
    private sealed interface Cause permits Restored, HandedOver, Claimed {}

    private record Restored() implements Cause {}

    /** @param withCarrier its carrier is in the same parcel */
    private record HandedOver(boolean withCarrier) implements Cause {}

    /** A claim that waits for the key comes before any other cause. */
    private record Claimed(KeyRequest request) implements Cause {}

    private final Roster roster;
    private final Outbox outbox;
    private final Captures captures;
    private final LeaseTable leaseTable;
    private final Strays strays;
    private final Releases releases;
    private final KeyWaits keyWaits;
    private final Wrecks wrecks;
    private final Revivals revivals;
    private final Announcer announcer;
    private final Counters counters;

    public Arrivals(
            Roster roster,
            Outbox outbox,
            Captures captures,
            LeaseTable leaseTable,
            Strays strays,
            Releases releases,
            KeyWaits keyWaits,
            Wrecks wrecks,
            Revivals revivals,
            Announcer announcer,
            Counters counters) {
        this.roster = roster;
        this.outbox = outbox;
        this.captures = captures;
        this.leaseTable = leaseTable;
        this.strays = strays;
        this.releases = releases;
        this.keyWaits = keyWaits;
        this.wrecks = wrecks;
        this.revivals = revivals;
        this.announcer = announcer;
        this.counters = counters;
    }

    public void granted(Grant grant) {
        admit(grant, new Restored());
    }

    /** Returns the entity if it is on this worker now. */
    Optional<HeldEntity> handedOver(Delivery delivery, boolean withCarrier) {
        Optional<HeldEntity> arrived = admit(delivery.getGrant(), new HandedOver(withCarrier));
        arrived.ifPresent(entity -> unpack(entity, delivery.getParcel()));
        return arrived;
    }

    void created(HeldEntity entity, KeyRequest request) {
        announce(entity, Arrival.Kind.CREATED);
        settle(entity, request);
    }

    private Optional<HeldEntity> admit(Grant grant, Cause unlessClaimed) {
        Entity record = wrecks.setDownIfAboardOne(grant.getEntity());
        if (record.getWreck()) {
            wrecks.clear(grant.getKey(), grant.getEpoch(), record);
            return Optional.empty();
        }
        KeyRequest request = keyWaits.requestFor(grant.getKey());
        Cause cause = request == null ? unlessClaimed : new Claimed(request);
        if (!belongsHere(grant, record, cause)) {
            giveBack(grant, record, 0);
            return Optional.empty();
        }
        Optional<HeldEntity> revived = revive(grant, record, cause);
        revived.ifPresent(entity -> welcome(entity, cause));
        return revived;
    }

    private boolean belongsHere(Grant grant, Entity record, Cause cause) {
        Location at = record.getLocation();
        if (cause instanceof Restored) return Places.isRestorable(record) && leaseTable.claimEpochOf(at) != 0;
        // Cargo goes back with a carrier that this build cannot use. Any other rider stays, and follows its carrier.
        return !(cause instanceof HandedOver handover && handover.withCarrier())
                || roster.withKey(at.getCarrier()) != null
                || (grant.getEpoch() != 0 && record.getOwned());
    }

    private Optional<HeldEntity> revive(Grant grant, Entity record, Cause cause) {
        try {
            return Optional.of(
                    cause instanceof Claimed claimed
                            ? revivals.revive(grant, record, claimed.request())
                            : revivals.revive(grant, record));
        } catch (Throwable thrown) {
            Exception why = thrown instanceof Exception e ? e : failure("the game threw ", thrown);
            noteUnreadable(record);
            if (!(cause instanceof Claimed)) noteSetAside(grant.getKey(), grant.getEpoch(), record, why);
            // A record that is merely not what one claim asked for still belongs to its container.
            giveBack(grant, record, cause instanceof Claimed ? 0 : leaseTable.claimEpochOf(record.getLocation()));
            announcer.restoreFailed(grant.getKey(), why);
            keyWaits.unreadable(grant.getKey(), why);
            return Optional.empty();
        }
    }

    private void welcome(HeldEntity entity, Cause cause) {
        if (cause instanceof Claimed claimed) {
            announce(entity, Arrival.Kind.CLAIMED);
            settle(entity, claimed.request());
        } else if (cause instanceof HandedOver) {
            announce(entity, Arrival.Kind.HANDED_OVER);
        } else {
            counters.count(Counters.Event.RESTORED);
            LeasedContainer container = leaseTable.find(roster.containerOf(entity));
            if (container != null) container.countRestored();
            announce(entity, Arrival.Kind.RESTORED);
        }
    }

    /** An entity that the game fails to take is set aside, so that it harms neither this worker nor the next. */
    private void announce(HeldEntity entity, Arrival.Kind kind) {
        Consumer<@Nullable Throwable> claims = keyWaits.arrived(entity);
        announcer.arrived(
                entity.object, new Arrival(kind, entity.key, Captures.whereabouts(entity.location())), thrown -> {
                    if (thrown != null && !entity.isGone()) setAside(entity, failure("onArrive threw ", thrown));
                    claims.accept(thrown);
                });
    }

    public void setAside(HeldEntity entity, Exception why) {
        Entity record = entity.lastSent();
        if (record != null) noteSetAside(entity.key, entity.epoch, record, why);
        releases.dropUnsaved(entity, record == null ? 0 : leaseTable.claimEpochOf(record.getLocation()));
        announcer.restoreFailed(entity.key, why);
    }

    /** A player stays where it logged in. Anything else goes to whoever has its place. */
    private void settle(HeldEntity entity, KeyRequest request) {
        if (!entity.isPlayer() || entity.isAboard() || request.place() != null) strays.reconsiderIfAway(entity);
    }

    private void unpack(HeldEntity entity, Parcel parcel) {
        counters.count(Counters.Event.HANDED_IN);
        roster.setGroup(entity, parcel.getGroup());
        try {
            captures.applyTravelling(entity, parcel.getTravelling());
        } catch (Throwable e) {
            LOG.warn("{} arrives without its handover-only fields: {}", entity.key, e.getMessage());
        }
    }

    /** Another build may be able to read it, and the orchestrator then moves the container there. */
    private void noteUnreadable(Entity record) {
        containerRestoring(record)
                .ifPresent(container ->
                        Stamp.schemasOf(record.getState()).stream().limit(1).forEach(container.unreadable::add));
    }

    private void noteSetAside(String key, long epoch, Entity record, Exception why) {
        containerRestoring(record)
                .ifPresent(container -> container.setAside(key, epoch, String.valueOf(why.getMessage())));
    }

    private Optional<LeasedContainer> containerRestoring(Entity record) {
        if (record.getOwned()) return Optional.empty();
        HeldEntity carrier = roster.withKey(record.getLocation().getCarrier());
        return Optional.ofNullable(
                leaseTable.find(carrier == null ? record.getLocation().getContainer() : roster.containerOf(carrier)));
    }

    private void giveBack(Grant grant, Entity record, long unloadedUnder) {
        if (grant.getEpoch() == 0) return;
        boolean wasSetDown = !record.getLocation().equals(grant.getEntity().getLocation());
        Release release = new Release(grant.getEpoch(), unloadedUnder, "", wasSetDown ? record : null);
        outbox.addLast(grant.getKey(), release, wasSetDown ? record.getState().remaining() : 0);
    }

    private static MeshException failure(String what, Throwable thrown) {
        return new MeshException(MeshException.Kind.FAILED, what + thrown, thrown);
    }
}
