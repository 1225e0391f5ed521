package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;

/** A place is a container or the inside of a carrier, named by one string in claims and in the store's index. */
public final class Places {
    /** The place of a record that is in no container and no carrier. */
    public static final String NOWHERE = "n";

    private Places() {}

    public static String container(String id) {
        return "c" + id;
    }

    public static String carrier(String key) {
        return "k" + key;
    }

    /** What a watch of one entity names in place of a place. */
    public static String entity(String key) {
        return "e" + key;
    }

    public static boolean isCarrier(String place) {
        return place.startsWith("k");
    }

    public static boolean isEntity(String target) {
        return target.startsWith("e");
    }

    public static String of(Location location) {
        if (!location.getCarrier().isEmpty()) {
            return carrier(location.getCarrier());
        }
        return location.getContainer().isEmpty() ? NOWHERE : container(location.getContainer());
    }

    /** Whether an entity returns with its place, and not only when it is asked for by key. */
    public static boolean isRestorable(Entity entity) {
        return entity.getWreck() || !(entity.getOwned() || entity.getStowed() || entity.getSceneId() != 0);
    }
}
