package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.layout.Layout;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the game asked for by key.
 *
 * @param ifNew makes the entity where there is no record; null if there must be one
 * @param onto the game's own object, to be used in place of a new one
 * @param ontoSpawned what that object was when it was asked for, if it was an entity already
 * @param place where it goes, whatever its record says
 * @param keepPose the object keeps its pose, and its place if it has one
 */
record KeyRequest(
        Layout layout,
        @Nullable Supplier<?> ifNew,
        Place placeIfNew,
        @Nullable Object onto,
        @Nullable Tracked ontoSpawned,
        @Nullable Place place,
        boolean keepPose,
        long sceneId) {

    static KeyRequest claim(Layout layout, Supplier<?> ifNew, Place placeIfNew) {
        return new KeyRequest(claimable(layout), ifNew, placeIfNew, null, null, null, false, 0);
    }

    static KeyRequest onto(Layout layout, Object pawn, @Nullable Tracked spawned, boolean keepPose) {
        return new KeyRequest(claimable(layout), () -> pawn, Place.nowhere(), pawn, spawned, null, keepPose, 0);
    }

    static KeyRequest unstow(Layout layout, Place place) {
        return new KeyRequest(claimable(layout), null, place, null, null, place, false, 0);
    }

    static KeyRequest scene(Layout layout, long sceneId, Object object, @Nullable Tracked bound, Place place) {
        Limits.checkUint32("scene id", sceneId);
        if (layout.lifetime() != Lifetime.SCENE || sceneId == 0) {
            throw new IllegalArgumentException("bind takes a type made by EntityType.scene, and a scene id above 0");
        }
        return new KeyRequest(layout, () -> object, place, object, bound, place, false, sceneId);
    }

    private static Layout claimable(Layout layout) {
        if (layout.lifetime() == Lifetime.SCENE || layout.lifetime() == Lifetime.EPHEMERAL) {
            throw new IllegalArgumentException("a %s cannot be claimed by key".formatted(layout.name()));
        }
        return layout;
    }
}
