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
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ways in which an entity leaves without going to another worker. */
final class Removals {
    private final Life life;

    Removals(Life life) {
        this.life = life;
    }

    void destroy(Tracked entity, @Nullable Transaction transaction) {
        life.saves.forget(entity);
        Entity last = entity.lastSent;
        Entity wreck = last != null && entity.layout.isCarrier() ? wreckOf(entity, last) : null;
        if (wreck != null) {
            life.outbox.addLast(entity.key, new Save(entity.epoch, false, false, "destroyed", transaction, wreck), 0);
        } else if (last != null) {
            life.outbox.addLast(entity.key, new Delete(entity.epoch, "", transaction), 0);
        }
        life.roster
                .ridersOf(entity)
                .forEach(rider -> setDown(rider, entity.location, Captures.usableMotion(entity), Entities.SET_DOWN));
        life.leave(entity, Departure.Kind.DESTROYED);
        if (wreck != null) life.wrecks.clear(entity.key, entity.epoch, wreck);
    }

    void release(Tracked entity) {
        Entity content = life.captures.capture(entity);
        life.saves.forget(entity);
        long unloadedUnder = life.leases.claimEpochOf(entity.location);
        setDownRiders(entity, rider -> true);
        letGo(entity, content, unloadedUnder, Departure.Kind.RELEASED);
    }

    void stow(Tracked entity) {
        List<Tracked> tree = life.roster.tree(entity);
        tree.forEach(life.captures::capture); // Refuses at the call, before anything has changed.
        // What a player carries stays with the player.
        Set<Tracked> withPlayers = new HashSet<>();
        for (Tracked rider : tree.subList(1, tree.size())) {
            if (rider.isPlayer() || withPlayers.contains(life.roster.carrierOf(rider))) withPlayers.add(rider);
        }
        // Innermost first, so that a player in a truck in the ship ends beside the ship.
        for (int i = tree.size() - 1; i >= 0; i--) {
            if (!withPlayers.contains(tree.get(i))) setDownRiders(tree.get(i), Tracked::isPlayer);
        }
        Entity content = Entities.copy(Objects.requireNonNull(life.saves.captureOrLastGood(entity)));
        content.setStowed(true);
        letGoOfCargo(entity, Departure.Kind.STOWED);
        letGo(entity, content, 0, Departure.Kind.STOWED);
    }

    /** Its container is not simulated here any more. Whoever gets it next restores the record. */
    void unload(Tracked entity) {
        letGoWithCargo(entity, Departure.Kind.UNLOADED);
    }

    /**
     * Lets go of an entity whose object cannot be trusted, and leaves its record as it is.
     *
     * @param unloadedUnder the claim under which it is not to come back, or 0
     */
    void dropUnsaved(Tracked entity, long unloadedUnder) {
        if (entity.gone) return;
        if (entity.dirty) life.saves.giveUp(entity);
        letGoOfCargo(entity, Departure.Kind.UNLOADED);
        letGo(entity, entity.lastSent, unloadedUnder, Departure.Kind.UNLOADED);
    }

    /** Not an unload: if whoever asked gives up, the record must come back to its place. */
    void releaseOnRequest(ReleaseWanted wanted) {
        if (wanted.getClaimant() == 0) life.wrecks.release(wanted.getKey(), wanted.getEpoch());
        Tracked entity = life.roster.withKey(wanted.getKey());
        if (entity != null && entity.epoch == wanted.getEpoch() && life.keyClaims.yields(entity, wanted))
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
        unsaved.carried = entity.carried;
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
        setDown(rider, location, carrier, "");
    }

    private void setDown(Tracked rider, Location location, Motion carrier, String reason) {
        Motion motion = Entities.setDown(carrier, Captures.usableMotion(rider));
        boolean placed = place(rider, motion);
        life.placement.relocate(rider, location);
        if (rider.isStored()) {
            Entity content = Objects.requireNonNull(life.saves.captureOrLastGood(rider));
            if (!placed) content.setMotion(motion);
            life.placement.write(rider, content, reason);
        }
        // Its object still has a pose inside the carrier, so it comes back from its record.
        if (!placed) life.inbox.later(() -> dropUnsaved(rider, 0));
        life.departures.reconsiderIfAway(rider);
    }

    private boolean place(Tracked rider, Motion motion) {
        try {
            Captures.applyMotion(rider, motion);
            return true;
        } catch (Throwable thrown) {
            life.callbacks.post(() -> life.callbacks.report("the pose setter of " + rider.key, thrown));
            return false;
        }
    }

    private void setDownRiders(Tracked carrier, Predicate<Tracked> which) {
        for (Tracked rider : life.roster.ridersOf(carrier)) {
            if (which.test(rider)) setDown(rider, carrier.location, Captures.usableMotion(carrier));
        }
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
