package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Parcel;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.Arrival;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.layout.Layout;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes entities of what the topology grants. What this incarnation cannot use goes back untouched. */
final class Arrivals {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final Life life;

    Arrivals(Life life) {
        this.life = life;
    }

    void granted(Grant grant) {
        admit(grant, null, false);
    }

    /**
     * Returns the entity if it is on this worker now.
     *
     * @param parcel null unless it was handed over
     * @param withCarrier its carrier is in the same parcel
     */
    @Nullable
    Tracked admit(Grant grant, @Nullable Parcel parcel, boolean withCarrier) {
        Entity record = life.wrecks.setDownIfAboardOne(grant.getEntity());
        if (record.getWreck()) {
            life.wrecks.clear(grant.getKey(), grant.getEpoch(), record);
            return null;
        }
        KeyRequest asked = life.keyClaims.requestFor(grant.getKey());
        if (asked == null && !belongsHere(grant, record, parcel != null, withCarrier)) {
            giveBack(grant, record, 0);
            return null;
        }
        Tracked entity;
        try {
            entity = revive(grant, record, asked);
        } catch (Throwable thrown) {
            Exception e = asException(thrown);
            noteUnreadable(record);
            // A record that is merely not what one claim asked for still belongs to its container.
            giveBack(grant, record, asked == null ? life.leases.claimEpochOf(record.getLocation()) : 0);
            life.announcer.restoreFailed(grant.getKey(), e);
            life.keyClaims.unreadable(grant.getKey(), e);
            return null;
        }
        if (parcel != null) unpack(entity, parcel);
        if (parcel == null && asked == null) countRestored(entity);
        announce(
                entity,
                asked != null
                        ? Arrival.Kind.CLAIMED
                        : parcel != null ? Arrival.Kind.HANDED_OVER : Arrival.Kind.RESTORED);
        if (asked != null) settle(entity, asked);
        return entity;
    }

    /** Throws unless this build could answer a claim with a record. */
    void checkUsable(Grant held, KeyRequest asked) {
        Entity record = held.getEntity();
        if (record.getWreck()) return;
        layoutOf(record, held.getEpoch(), asked)
                .state()
                .checkReadable(StateBlob.bytesOf(record.getState()), record.getTypeName(), life.directory.catalog);
    }

    /** Creates the entity of a key that is reserved for this incarnation. */
    void create(String key, long epoch, KeyRequest asked, Object object) {
        Tracked spawned = spawnedAs(asked, object);
        Location location = spawned != null
                ? spawned.location
                : life.placement.resolve(asked.placeIfNew(), key, asked.layout(), true);
        Tracked entity = life.newTracked(key, object, asked.layout(), epoch, location);
        entity.sceneId = asked.sceneId();
        Entity content = life.captures.capture(entity);
        replace(spawned, entity);
        life.placement.write(entity, content);
        announce(entity, Arrival.Kind.CREATED);
        settle(entity, asked);
    }

    /** An entity that the game fails to take is set aside, so that it harms neither this worker nor the next. */
    private void announce(Tracked entity, Arrival.Kind kind) {
        Consumer<@Nullable Throwable> claims = life.keyClaims.arrived(entity);
        life.announcer.arrived(entity, kind, thrown -> {
            if (thrown != null && !entity.gone) {
                Entity record = entity.lastSent;
                life.removals.dropUnsaved(entity, record == null ? 0 : life.leases.claimEpochOf(record.getLocation()));
                life.announcer.restoreFailed(
                        entity.key, new MeshException(MeshException.Kind.FAILED, "onArrive threw " + thrown, thrown));
            }
            claims.accept(thrown);
        });
    }

    /** Another build may be able to read it, and the orchestrator then moves the container there. */
    private void noteUnreadable(Entity record) {
        Tracked carrier = life.roster.withKey(record.getLocation().getCarrier());
        LeasedContainer container = life.leases.find(
                carrier == null ? record.getLocation().getContainer() : life.roster.containerOf(carrier));
        if (container == null || record.getOwned()) return;
        Stamp.schemasOf(record.getState()).stream().limit(1).forEach(container.unreadable::add);
    }

    private static Exception asException(Throwable thrown) {
        return thrown instanceof Exception e
                ? e
                : new MeshException(MeshException.Kind.FAILED, "the game threw " + thrown, thrown);
    }

    private boolean belongsHere(Grant grant, Entity record, boolean handedOver, boolean withCarrier) {
        Location at = record.getLocation();
        if (!handedOver) return Places.isRestorable(record) && life.leases.claimEpochOf(at) != 0;
        // Cargo goes back with a carrier that this build cannot use. Any other rider stays, and follows its carrier.
        return !withCarrier
                || life.roster.withKey(at.getCarrier()) != null
                || (grant.getEpoch() != 0 && record.getOwned());
    }

    private Tracked revive(Grant grant, Entity record, @Nullable KeyRequest asked) {
        String key = grant.getKey();
        Layout layout = layoutOf(record, grant.getEpoch(), asked);
        Object onto = asked == null ? null : asked.onto();
        Object object =
                onto != null ? onto : Objects.requireNonNull(layout.factory()).get();
        Tracked spawned = spawnedAs(asked, object);
        boolean keepsPose = asked != null && asked.keepPose();

        Location location = record.getLocation();
        if (asked != null && asked.place() != null) {
            location = life.placement.resolve(asked.place(), key, layout, true);
        } else if (keepsPose && spawned != null) {
            location = spawned.location;
        } else if (life.roster.isInside(location, key)) {
            throw new IllegalArgumentException("its record says that it is aboard its own cargo");
        }
        Tracked entity = life.newTracked(key, object, layout, grant.getEpoch(), location);
        entity.sceneId = asked == null || asked.sceneId() == 0 ? record.getSceneId() : asked.sceneId();
        entity.typeId = record.getTypeId();
        entity.serverDriven = record.getServerDriven();
        if (entity.isStored()) entity.sent(grant.getEntity());
        life.captures.applyState(entity, record);
        if (!keepsPose) Captures.applyMotion(entity, record.getMotion());
        replace(spawned, entity);

        if (entity.isStored()
                && (record.getStowed() || !location.equals(grant.getEntity().getLocation()))) {
            life.placement.write(entity, Objects.requireNonNull(life.saves.captureOrLastGood(entity)));
        }
        return entity;
    }

    private Layout layoutOf(Entity record, long epoch, @Nullable KeyRequest asked) {
        if (asked != null && asked.sceneId() != 0 && asked.sceneId() == record.getSceneId()) return asked.layout();
        Layout layout = life.settings.layouts().of(record);
        if (asked != null && !layout.name().equals(asked.layout().name())) {
            throw new IllegalArgumentException("it is a %s, not a %s"
                    .formatted(layout.name(), asked.layout().name()));
        }
        boolean neverStored = layout.lifetime() == Lifetime.EPHEMERAL && epoch != 0;
        if (neverStored || (layout.lifetime() == Lifetime.SCENE && asked == null)) {
            throw new IllegalArgumentException("this build never restores a " + layout.name());
        }
        return layout;
    }

    /** The entity that a pawn was before its claim, if it was one. */
    private @Nullable Tracked spawnedAs(@Nullable KeyRequest asked, Object object) {
        Tracked spawned = asked == null ? null : asked.ontoSpawned();
        if (spawned == null) life.roster.requireNew(object);
        return spawned;
    }

    private void replace(@Nullable Tracked spawned, Tracked entity) {
        if (spawned == null) {
            life.track(entity);
        } else {
            life.removals.rekey(spawned, entity);
        }
    }

    /** A player stays where it logged in. Anything else goes to whoever has its place. */
    private void settle(Tracked entity, KeyRequest asked) {
        if (!entity.isPlayer() || entity.isAboard() || asked.place() != null) life.departures.reconsiderIfAway(entity);
    }

    private void unpack(Tracked entity, Parcel parcel) {
        life.counters.handedIn++;
        life.roster.setGroup(entity, parcel.getGroup());
        try {
            life.captures.applyTravelling(entity, parcel.getTravelling());
        } catch (Throwable e) {
            LOG.warn("{} arrives without its handover-only fields: {}", entity.key, e.getMessage());
        }
    }

    private void countRestored(Tracked entity) {
        life.counters.restored++;
        LeasedContainer container = life.leases.find(life.roster.containerOf(entity));
        if (container != null) container.restored++;
    }

    private void giveBack(Grant grant, Entity record, long unloadedUnder) {
        if (grant.getEpoch() == 0) return;
        boolean wasSetDown = !record.getLocation().equals(grant.getEntity().getLocation());
        Release release = new Release(grant.getEpoch(), unloadedUnder, "", wasSetDown ? record : null);
        life.outbox.addLast(
                grant.getKey(), release, wasSetDown ? record.getState().remaining() : 0);
    }
}
