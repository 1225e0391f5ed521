package dev.meshkeep.history.editing;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Keeps an operator's changes from stranding cargo. */
public final class Carriers {
    private Carriers() {}

    /** Refuses an entity whose carriers, at any depth, are gone or include itself. It could never be restored. */
    public static void check(String key, Entity entity, Function<String, Optional<Entity>> world) {
        Set<String> chain = new HashSet<>(Set.of(key));
        for (String carrier = entity.getLocation().getCarrier(); !carrier.isEmpty(); ) {
            String name = carrier;
            if (!chain.add(carrier))
                throw new IllegalArgumentException("%s would ride in its own cargo".formatted(key));
            carrier = world.apply(carrier)
                    .filter(outer -> !outer.getWreck())
                    .orElseThrow(() -> new IllegalArgumentException(
                            "%s would ride in %s, which does not exist".formatted(key, name)))
                    .getLocation()
                    .getCarrier();
        }
    }

    /** Cargo, moved to where its carrier is. */
    public static Entity setDown(Entity cargo, Entity carrier) {
        Entity moved = Entities.copy(cargo);
        moved.setLocation(carrier.getLocation());
        moved.setMotion(Entities.setDown(carrier.getMotion(), cargo.getMotion()));
        return moved;
    }
}
