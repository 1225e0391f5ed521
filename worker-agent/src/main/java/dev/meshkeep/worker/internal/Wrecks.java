package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Finishes the delete of carriers. Cargo that is not on this worker, such as a player who logged out aboard, must not be
 * left in a record that is gone. So a destroyed carrier is first saved as a wreck, which no game sees. Whoever holds a
 * wreck, after a crash too, claims all that is aboard and sets it down, and deletes it once a whole pass finds nothing.
 */
final class Wrecks {
    private static final Duration BETWEEN_PASSES = Duration.ofMillis(100);

    private final Life life;
    private final Map<String, Entity> byKey = new HashMap<>();

    Wrecks(Life life) {
        this.life = life;
    }

    void clear(String key, long epoch, Entity wreck) {
        byKey.put(key, wreck);
        life.roster
                .in(Places.carrier(key))
                .forEach(rider -> life.removals.setDown(rider, wreck.getLocation(), wreck.getMotion()));
        pass(key, epoch);
    }

    Entity setDownIfAboardOne(Entity record) {
        Entity wreck = byKey.isEmpty() ? null : byKey.get(record.getLocation().getCarrier());
        if (wreck == null) return record;
        Entity moved = Entities.copy(record);
        moved.setLocation(wreck.getLocation());
        moved.setMotion(Entities.setDown(wreck.getMotion(), record.getMotion()));
        return moved;
    }

    private void pass(String key, long epoch) {
        String place = Places.carrier(key);
        life.restores.claim(place, epoch, true, records -> {
            if (records > 0) {
                life.callbacks.postAfter(BETWEEN_PASSES, () -> pass(key, epoch));
                return;
            }
            life.restores.drop(place);
            byKey.remove(key);
            life.outbox.addLast(key, new Delete(epoch, "destroyed", null), 0);
            life.keyClaims.askAgain(key);
        });
    }
}
