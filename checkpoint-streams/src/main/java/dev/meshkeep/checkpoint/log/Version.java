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
    public boolean isPose() {
        return PoseRecords.isPose(record);
    }

    public boolean isDeleted() {
        return record.getChange() == Change.DELETED;
    }
}
