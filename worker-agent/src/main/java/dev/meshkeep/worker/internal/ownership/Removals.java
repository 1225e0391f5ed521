package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Releases;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.placing.Riders;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls with which a game takes an entity out of the world. */
public final class Removals {
    private final Roster roster;
    private final Outbox outbox;
    private final Captures captures;
    private final Saves saves;
    private final LeaseTable leaseTable;
    private final Residents residents;
    private final Releases releases;
    private final Riders riders;
    private final Wrecks wrecks;

    public Removals(
            Roster roster,
            Outbox outbox,
            Captures captures,
            Saves saves,
            LeaseTable leaseTable,
            Residents residents,
            Releases releases,
            Riders riders,
            Wrecks wrecks) {
        this.roster = roster;
        this.outbox = outbox;
        this.captures = captures;
        this.saves = saves;
        this.leaseTable = leaseTable;
        this.residents = residents;
        this.releases = releases;
        this.riders = riders;
        this.wrecks = wrecks;
    }

    public void destroy(HeldEntity entity, @Nullable Transaction transaction) {
        saves.forget(entity);
        Entity last = entity.lastSent();
        Entity wreck = last != null && entity.definition.isCarrier() ? wreckOf(entity, last) : null;
        if (wreck != null) {
            outbox.addLast(entity.key, new Save(entity.epoch, false, false, "destroyed", transaction, wreck), 0);
        } else if (last != null) {
            outbox.addLast(entity.key, new Delete(entity.epoch, "", transaction), 0);
        }
        riders.setDown(entity, rider -> true, Entities.SET_DOWN);
        residents.leave(entity, Departure.Kind.DESTROYED);
        if (wreck != null) wrecks.clear(entity.key, entity.epoch, wreck);
    }

    public void release(HeldEntity entity) {
        Entity content = captures.capture(entity);
        saves.forget(entity);
        long unloadedUnder = leaseTable.claimEpochOf(entity.location());
        riders.setDown(entity, rider -> true, "");
        releases.letGo(entity, content, unloadedUnder, Departure.Kind.RELEASED);
    }

    public void stow(HeldEntity entity) {
        List<HeldEntity> tree = roster.tree(entity);
        tree.forEach(captures::capture); // Refuses at the call, before anything has changed.
        // What a player carries stays with the player.
        Set<HeldEntity> withPlayers = new HashSet<>();
        for (HeldEntity rider : tree.subList(1, tree.size())) {
            if (rider.isPlayer() || withPlayers.contains(roster.carrierOf(rider))) withPlayers.add(rider);
        }
        // Innermost first, so that a player in a truck in the ship ends beside the ship.
        for (int i = tree.size() - 1; i >= 0; i--) {
            if (!withPlayers.contains(tree.get(i))) riders.setDown(tree.get(i), HeldEntity::isPlayer, "");
        }
        Entity content = Entities.copy(Objects.requireNonNull(saves.captureOrLastGood(entity)));
        content.setStowed(true);
        releases.letGoOfCargo(entity, Departure.Kind.STOWED);
        releases.letGo(entity, content, 0, Departure.Kind.STOWED);
    }

    public void forget(HeldEntity entity) {
        if (entity.definition.isCarrier()) {
            throw new IllegalArgumentException(
                    entity.key + " is a carrier, and stored cargo needs a stored carrier; destroy it instead");
        }
        HeldEntity unsaved = residents.newEntity(
                residents.generateKey(entity.definition),
                entity.object,
                entity.definition,
                0,
                entity.location(),
                HeldEntity.Prefab.NONE);
        unsaved.keepMotion(entity.motion());
        unsaved.carry(entity.carried());
        residents.rekey(entity, unsaved);
    }

    /** A wreck lies where the outermost carrier is, so that its stored cargo does not depend on those staying here. */
    private Entity wreckOf(HeldEntity carrier, Entity last) {
        Motion motion = Captures.usableMotion(carrier);
        for (HeldEntity outer = carrier; (outer = roster.carrierOf(outer)) != null; ) {
            motion = Entities.setDown(Captures.usableMotion(outer), motion);
        }
        Entity wreck = Entities.copy(last);
        wreck.setWreck(true);
        wreck.setLocation(roster.rootOf(carrier).location());
        wreck.setMotion(motion);
        wreck.setState(ByteBuffer.allocate(0));
        return wreck;
    }
}
