package dev.meshkeep.checkpoint.read;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import org.jspecify.annotations.Nullable;

/**
 * Which records a scan returns: those that meet every condition that is not null.
 *
 * @param scope empty for the public world
 * @param container records that stand in it; one with a carrier is in no container
 */
public record Filter(
        @Nullable String scope,
        @Nullable String container,
        @Nullable String carrier,
        @Nullable String typeName,
        @Nullable String keyPrefix,
        @Nullable Boolean owned) {

    public static final Filter ALL = new Filter(null, null, null, null, null, null);

    public Filter inScope(@Nullable String scope) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public Filter inContainer(@Nullable String container) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public Filter carriedBy(@Nullable String carrier) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public Filter ofType(@Nullable String typeName) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public Filter withKeyPrefix(@Nullable String keyPrefix) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public Filter withOwned(@Nullable Boolean owned) {
        return new Filter(scope, container, carrier, typeName, keyPrefix, owned);
    }

    public boolean matches(String key, Entity entity) {
        Location at = entity.getLocation();
        return (scope == null || scope.equals(at.getScope()))
                && (container == null
                        || (container.equals(at.getContainer())
                                && at.getCarrier().isEmpty()))
                && (carrier == null || carrier.equals(at.getCarrier()))
                && (typeName == null || typeName.equals(entity.getTypeName()))
                && (keyPrefix == null || key.startsWith(keyPrefix))
                && (owned == null || owned == entity.getOwned());
    }
}
