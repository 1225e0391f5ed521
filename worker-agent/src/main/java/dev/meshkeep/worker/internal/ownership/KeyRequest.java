package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.type.TypeDefinition;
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
public record KeyRequest(
        TypeDefinition definition,
        @Nullable Supplier<?> ifNew,
        Place placeIfNew,
        @Nullable Object onto,
        @Nullable HeldEntity ontoSpawned,
        @Nullable Place place,
        boolean keepPose,
        long sceneId) {

    public static KeyRequest claim(TypeDefinition definition, Supplier<?> ifNew, Place placeIfNew) {
        return new KeyRequest(claimable(definition), ifNew, placeIfNew, null, null, null, false, 0);
    }

    public static KeyRequest onto(
            TypeDefinition definition, Object pawn, @Nullable HeldEntity spawned, boolean keepPose) {
        return new KeyRequest(claimable(definition), () -> pawn, Place.nowhere(), pawn, spawned, null, keepPose, 0);
    }

    /** One of several keys. Only an entity that a message would have made is made for it. */
    public static KeyRequest joint(TypeDefinition definition) {
        Supplier<?> ifNew = definition.handlers().isOnDemand() ? definition.factory() : null;
        return new KeyRequest(claimable(definition), ifNew, Place.nowhere(), null, null, null, false, 0);
    }

    public static KeyRequest unstow(TypeDefinition definition, Place place) {
        return new KeyRequest(claimable(definition), null, place, null, null, place, false, 0);
    }

    public static KeyRequest scene(
            TypeDefinition definition, long sceneId, Object object, @Nullable HeldEntity bound, Place place) {
        Limits.checkUint32("scene id", sceneId);
        if (definition.lifetime() != Lifetime.SCENE || sceneId == 0) {
            throw new IllegalArgumentException("bind takes a type made by EntityType.scene, and a scene id above 0");
        }
        return new KeyRequest(definition, () -> object, place, object, bound, place, false, sceneId);
    }

    private static TypeDefinition claimable(TypeDefinition definition) {
        if (definition.lifetime() == Lifetime.SCENE || definition.lifetime() == Lifetime.EPHEMERAL) {
            throw new IllegalArgumentException("a %s cannot be claimed by key".formatted(definition.name()));
        }
        return definition;
    }
}
