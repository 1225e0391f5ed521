package dev.meshkeep.schemas.watch;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Entity;

/**
 * A version of a watched entity.
 *
 * @param holder the live incarnation that holds it, or 0
 */
public record Copy(String key, long epoch, long version, long holder, Entity entity) {
    private static final int FIXED_BYTES = 768;

    /** About what it takes of the heap, with its entries in a mirror. */
    public long bytes() {
        return FIXED_BYTES
                + 2L * (key.length() + entity.getName().length())
                + entity.getState().remaining();
    }

    public String place() {
        return Places.of(entity.getLocation());
    }

    /** A record has a place also while it is stowed, or its player is logged out. */
    boolean isInTheWorld() {
        return !entity.getStowed() && (holder != 0 || !entity.getOwned());
    }
}
