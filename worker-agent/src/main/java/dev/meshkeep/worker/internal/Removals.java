package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.worker.Departure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ways in which an entity leaves without going to another worker. */
final class Removals {
    private final Life life;

    Removals(Life life) {
        this.life = life;
    }

    void destroy(Tracked entity, @Nullable Transaction transaction) {
        Entity last = entity.lastSent;
        Entity wreck = last != null && entity.layout.isCarrier() ? wreckOf(entity, last) : null;
        if (wreck != null) {
            life.outbox.addLast(entity.key, new Save(entity.epoch, false, false, "destroyed", transaction, wreck), 0);
        } else if (last != null) {
            life.outbox.addLast(entity.key, new Delete(entity.epoch, "", transaction), 0);
        }
        setDownRiders(entity, rider -> true);
        life.leave(entity, Departure.Kind.DESTROYED);
        if (wreck != null) life.wrecks.clear(entity.key, entity.epoch, wreck);
    }

    void release(Tracked entity) {
        Entity content = life.captures.capture(entity);
        long unloadedUnder = life.leases.claimEpochOf(entity.location);
        setDownRiders(entity, rider -> true);
        letGo(entity, content, unloadedUnder, Departure.Kind.RELEASED);
    }

    void stow(Tracked entity) {
        List<Tracked> tree = life.roster.tree(entity);
        tree.forEach(life.captures::capture); // Refuses at the call, before anything has changed.
        // Innermost first, so that a player in a truck in the ship ends beside the ship.
        for (int i = tree.size() - 1; i >= 0; i--) {
            if (!isWithPlayer(tree.get(i), entity)) setDownRiders(tree.get(i), Tracked::isPlayer);
        }
        Entity content = life.captures.capture(entity);
        content.setStowed(true);
        letGoOfCargo(entity, Departure.Kind.STOWED);
        letGo(entity, content, 0, Departure.Kind.STOWED);
    }

    /** Its container is not simulated here any more. Whoever gets it next restores the record. */
    void unload(Tracked entity) {
        letGoWithCargo(entity, Departure.Kind.UNLOADED);
    }

    /** Not an unload: if whoever asked gives up, the record must come back to its place. */
    void releaseOnRequest(ReleaseWanted wanted) {
        Tracked entity = life.roster.withKey(wanted.getKey());
        if (entity != null && entity.epoch == wanted.getEpoch())
            letGoWithCargo(entity, Departure.Kind.WANTED_ELSEWHERE);
    }

    void forget(Tracked entity) {
        if (entity.layout.isCarrier()) {
            throw new IllegalArgumentException(
                    entity.key + " is a carrier, and stored cargo needs a stored carrier; destroy it instead");
        }
        Tracked unsaved =
                life.newTracked(life.generateKey(entity.layout), entity.object, entity.layout, 0, entity.location);
        unsaved.motion = entity.motion;
        unsaved.unknown = entity.unknown;
        rekey(entity, unsaved);
    }

    /** The object lives on as another entity, and its old record is deleted. The game hears nothing. */
    void rekey(Tracked old, Tracked successor) {
        long group = old.group;
        if (old.isStored()) life.outbox.addLast(old.key, new Delete(old.epoch, "", null), 0);
        life.untrack(old);
        life.track(successor);
        life.roster.setGroup(successor, group);
        if (old.unsettled != Tracked.Unsettled.NO) life.departures.reconsider(successor);
    }

    /** Takes a rider out of a carrier that has this location and motion. */
    void setDown(Tracked rider, Location location, Motion carrier) {
        Captures.applyMotion(rider, Entities.setDown(carrier, Captures.usableMotion(rider)));
        life.placement.relocate(rider, location);
        if (rider.isStored()) life.placement.write(rider, Objects.requireNonNull(life.saves.captureOrLastGood(rider)));
        life.departures.reconsiderIfAway(rider);
    }

    private void setDownRiders(Tracked carrier, Predicate<Tracked> which) {
        for (Tracked rider : life.roster.ridersOf(carrier)) {
            if (which.test(rider)) setDown(rider, carrier.location, Captures.usableMotion(carrier));
        }
    }

    /** Whether an entity is a player below the top, or rides in one. What a player carries stays with the player. */
    private boolean isWithPlayer(Tracked entity, Tracked top) {
        for (Tracked at = entity; at != null && !at.equals(top); at = life.roster.carrierOf(at)) {
            if (at.isPlayer()) return true;
        }
        return false;
    }

    private void letGoWithCargo(Tracked entity, Departure.Kind why) {
        letGoOfCargo(entity, why);
        letGo(entity, life.saves.captureOrLastGood(entity), 0, why);
    }

    /** Cargo is saved aboard, and returns with its carrier. Players stay, and follow the carrier once it has a holder. */
    private void letGoOfCargo(Tracked carrier, Departure.Kind why) {
        List<Tracked> cargo = new ArrayList<>(life.roster.ridersOf(carrier));
        for (int i = 0; i < cargo.size(); i++) {
            Tracked rider = cargo.get(i);
            if (rider.isPlayer() && rider.isStored()) {
                life.departures.reconsider(rider);
            } else {
                cargo.addAll(life.roster.ridersOf(rider));
                letGo(rider, life.saves.captureOrLastGood(rider), 0, why);
            }
        }
    }

    private void letGo(Tracked entity, @Nullable Entity content, long unloadedUnder, Departure.Kind why) {
        if (entity.isStored() && content != null) {
            Entity changed = content.equals(entity.lastSent) ? null : content;
            Release release = new Release(entity.epoch, unloadedUnder, "", changed);
            life.outbox.addLast(
                    entity.key,
                    release,
                    changed == null ? 0 : changed.getState().remaining());
            if (entity.dirty) life.outbox.changedAt(entity.partition, entity.markedNanos);
        }
        life.leave(entity, why);
    }

    /** A wreck lies where the outermost carrier is, so that its stored cargo does not depend on those staying here. */
    private Entity wreckOf(Tracked carrier, Entity last) {
        Motion motion = Captures.usableMotion(carrier);
        for (Tracked outer = carrier; (outer = life.roster.carrierOf(outer)) != null; ) {
            motion = Entities.setDown(Captures.usableMotion(outer), motion);
        }
        Entity wreck = Entities.copy(last);
        wreck.setWreck(true);
        wreck.setLocation(life.roster.rootOf(carrier).location);
        wreck.setMotion(motion);
        wreck.setState(ByteBuffer.allocate(0));
        return wreck;
    }
}
