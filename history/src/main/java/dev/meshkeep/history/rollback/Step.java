package dev.meshkeep.history.rollback;

import dev.meshkeep.schemas.event.Entity;
import org.jspecify.annotations.Nullable;

/**
 * What a rollback does to one entity.
 *
 * @param entity the content that it is given, or has if it is not written
 * @param detail the reason, for people
 * @param replaced what a restored entity has now
 */
public record Step(
        String key,
        Action action,
        Entity entity,
        String detail,
        @Nullable Entity replaced) {
    public Step(String key, Action action, Entity entity, String detail) {
        this(key, action, entity, detail, null);
    }

    public enum Action {
        /** It gets the state and place that it had. */
        RESTORE,
        /** It was deleted since, and returns. */
        RECREATE,
        /** It was created since. */
        DELETE,
        /** It stays as it is, but leaves a carrier that is deleted. */
        SET_DOWN,
        /** It came in since, and stays as it is. */
        LEAVE,
        /** It is as it was. */
        UNCHANGED;

        /** Whether the entity ends as it was at the time. */
        boolean turnsBack() {
            return this != SET_DOWN && this != LEAVE;
        }

        public boolean writes() {
            return this != LEAVE && this != UNCHANGED;
        }
    }
}
