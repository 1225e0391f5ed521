package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.worker.internal.containers.Restores;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.placing.Riders;
import dev.meshkeep.worker.internal.roster.Roster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Finishes the delete of carriers. Cargo that is not on this worker, such as a player who logged out aboard, must not be
 * left in a record that is gone. So a destroyed carrier is first saved as a wreck, which no game sees. Whoever holds a
 * wreck, after a crash too, claims all that is aboard and sets it down, and deletes it once a whole pass finds nothing.
 */
public final class Wrecks {
    private static final Duration BETWEEN_PASSES = Duration.ofMillis(100);

    private final Roster roster;
    private final Outbox outbox;
    private final Restores restores;
    private final Riders riders;
    private final KeyWaits keyWaits;
    private final OthersWrites othersWrites;
    private final Callbacks callbacks;
    private final Map<String, Grant> byKey = new HashMap<>();

    public Wrecks(
            Roster roster,
            Outbox outbox,
            Restores restores,
            Riders riders,
            KeyWaits keyWaits,
            OthersWrites othersWrites,
            Callbacks callbacks) {
        this.othersWrites = othersWrites;
        this.roster = roster;
        this.outbox = outbox;
        this.restores = restores;
        this.riders = riders;
        this.keyWaits = keyWaits;
        this.callbacks = callbacks;
    }

    public void clear(String key, long epoch, Entity wreck) {
        byKey.put(key, new Grant(key, epoch, wreck));
        roster.in(Places.carrier(key)).forEach(rider -> riders.setDown(rider, wreck.getLocation(), wreck.getMotion()));
        pass(key, epoch, false);
    }

    Entity setDownIfAboardOne(Entity record) {
        Grant held = byKey.isEmpty() ? null : byKey.get(record.getLocation().getCarrier());
        if (held == null) return record;
        Entity wreck = held.getEntity();
        Entity moved = Entities.copy(record);
        moved.setLocation(wreck.getLocation());
        moved.setMotion(Entities.setDown(wreck.getMotion(), record.getMotion()));
        return moved;
    }

    /** Gives a wreck up to a tool. A rollback may have paused its cargo, and would otherwise wait for it for ever. */
    public void release(String key, long epoch) {
        if (!holds(key, epoch)) return;
        restores.drop(Places.carrier(key));
        byKey.remove(key);
        outbox.addLast(key, new Release(epoch, 0L, "", null), 0);
        keyWaits.askAgain(key);
    }

    private boolean holds(String key, long epoch) {
        Grant held = byKey.get(key);
        return held != null && held.getEpoch() == epoch;
    }

    /** @param mayBeLast nothing that an earlier holder put aboard can still be on its way */
    private void pass(String key, long epoch, boolean mayBeLast) {
        if (!holds(key, epoch)) return;
        String place = Places.carrier(key);
        restores.claim(place, epoch, true, records -> {
            if (records > 0) {
                callbacks.postAfter(BETWEEN_PASSES, () -> pass(key, epoch, mayBeLast));
                return;
            }
            if (!mayBeLast) {
                othersWrites.whenApplied(() -> pass(key, epoch, true));
                return;
            }
            restores.drop(place);
            byKey.remove(key);
            outbox.addLast(key, new Delete(epoch, "destroyed", null), 0);
            keyWaits.askAgain(key);
        });
    }
}
