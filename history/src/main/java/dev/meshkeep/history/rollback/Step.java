package dev.meshkeep.history.rollback;

import dev.meshkeep.schemas.event.Entity;

/**
 * What a rollback does to one entity.
 *
 * @param entity the content that it is given, or has if it is not written
 * @param detail the reason, for people
 */
public record Step(String key, Action action, Entity entity, String detail) {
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

        boolean writes() {
            return this != LEAVE && this != UNCHANGED;
        }
    }
}
