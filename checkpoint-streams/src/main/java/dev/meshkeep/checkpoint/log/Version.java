package dev.meshkeep.checkpoint.log;

import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;

/**
 * One accepted version of an entity.
 *
 * @param offset its place in its partition of the entities topic, which orders the versions of one key
 * @param loggedAt when it was accepted, in Unix milliseconds
 */
public record Version(String key, long offset, long loggedAt, EntityRecord record) {
    /** How the reason of each version that a rollback writes begins. */
    public static final String ROLLBACK_REASON = "rollback to ";

    public boolean isPose() {
        return PoseRecords.isPose(record);
    }

    public boolean isOfARollback() {
        return record.getReason().startsWith(ROLLBACK_REASON);
    }

    public boolean isDeleted() {
        return record.getChange() == Change.DELETED;
    }
}
