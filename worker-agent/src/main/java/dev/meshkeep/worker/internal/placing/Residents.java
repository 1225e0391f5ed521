package dev.meshkeep.worker.internal.placing;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.containers.Restores;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Checkpoints;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.internal.watching.Watching;
import dev.meshkeep.worker.type.TypeDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** The one way into the roster and out of it, with all that starts and ends there: checkpoints, and the claim of cargo. */
public final class Residents {
    private final FrameClock clock;
    private final Roster roster;
    private final Outbox outbox;
    private final Saves saves;
    private final Checkpoints checkpoints;
    private final Restores restores;
    private final LeaseTable leaseTable;
    private final Strays strays;
    private final Watching watching;
    private final Announcer announcer;
    private final RandomGenerator random;
    private final Map<HeldEntity, Runnable> awaitedCargo = new HashMap<>();

    public Residents(
            FrameClock clock,
            Roster roster,
            Outbox outbox,
            Saves saves,
            Checkpoints checkpoints,
            Restores restores,
            LeaseTable leaseTable,
            Strays strays,
            Watching watching,
            Announcer announcer,
            RandomGenerator random) {
        this.clock = clock;
        this.roster = roster;
        this.outbox = outbox;
        this.saves = saves;
        this.checkpoints = checkpoints;
        this.restores = restores;
        this.leaseTable = leaseTable;
        this.strays = strays;
        this.watching = watching;
        this.announcer = announcer;
        this.random = random;
    }

    public String generateKey(TypeDefinition definition) {
        return Limits.checkKey("key", definition.name() + ":" + new UUID(random.nextLong(), random.nextLong()));
    }

    /** It is not in the roster yet. */
    public HeldEntity newEntity(
            String key,
            Object object,
            TypeDefinition definition,
            long epoch,
            Location location,
            HeldEntity.Prefab prefab) {
        definition.fieldCheck().accept(object);
        return new HeldEntity(
                key, outbox.partitionOf(key), object, definition, epoch, location, prefab, clock.nowNanos());
    }

    public void track(HeldEntity entity) {
        roster.add(entity);
        watching.arrived(entity.key);
        roster.setGroup(entity, entity.definition.group());
        if (!entity.isStored()) return;
        checkpoints.add(entity);
        if (!entity.definition.isCarrier()) return;
        // However a carrier came, there may be cargo of it that nobody holds.
        LeasedContainer container = leaseTable.find(roster.containerOf(entity));
        if (container != null && !container.isReady()) awaitedCargo.put(entity, container.delayReady());
        restores.claim(Places.carrier(entity.key), entity.epoch, false, records -> cargoSettled(entity));
    }

    public void untrack(HeldEntity entity) {
        long group = entity.group();
        roster.remove(entity);
        saves.left(entity);
        if (entity.definition.isCarrier()) {
            restores.drop(Places.carrier(entity.key));
            cargoSettled(entity);
        }
        if (group != 0) strays.groupShrank(group);
    }

    public void leave(HeldEntity entity, Departure.Kind why) {
        leave(entity, why, Optional.empty());
    }

    public void leave(HeldEntity entity, Departure.Kind why, Optional<Holder> newHolder) {
        announcer.left(entity.object, new Departure(why, entity.key, newHolder));
        untrack(entity);
    }

    /** The object lives on as another entity, and its old record is deleted. The game hears nothing. */
    public void rekey(HeldEntity old, HeldEntity successor) {
        long group = old.group();
        if (old.isStored()) outbox.addLast(old.key, new Delete(old.epoch, "", null), 0);
        untrack(old);
        track(successor);
        roster.setGroup(successor, group);
        if (strays.includes(old)) strays.reconsider(successor);
    }

    private void cargoSettled(HeldEntity carrier) {
        Runnable finished = awaitedCargo.remove(carrier);
        if (finished != null) finished.run();
    }
}
