package dev.meshkeep.worker;

import dev.meshkeep.schemas.Limits;

/** A key with the type of its entity, for {@link Worker#claimAll}. {@link EntityType#key} makes the usual one. */
public record EntityKey<T>(EntityType<T> type, String key) {
    public EntityKey {
        Limits.checkKey("key", key);
    }

    @Override
    public String toString() {
        return key;
    }
}
