package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Grant;
import java.nio.ByteBuffer;

/** Derives the next version of a record. What the ledger returned is never changed. */
final class Versions {
    private Versions() {}

    /** New content without a holder. The caller sets what else applies. */
    static EntityRecord saved(
            Change change, long epoch, long version, Entity entity, long atMs, String by, String reason) {
        return new EntityRecord(epoch, version, 0L, 0L, 0L, 0L, change, atMs, by, reason, null, entity);
    }

    /** The same content without a holder. */
    static EntityRecord untouched(Change change, EntityRecord old) {
        return saved(change, old.getEpoch(), old.getVersion(), old.getEntity(), old.getSavedAt(), old.getSavedBy(), "");
    }

    static EntityRecord granted(EntityRecord old, long holder) {
        EntityRecord next = untouched(Change.GRANTED, old);
        next.setEpoch(old.getEpoch() + 1);
        next.setHolder(holder);
        return next;
    }

    /** A tombstone keeps the type and location, so that history and replay can tell what was where. */
    static EntityRecord deleted(EntityRecord old, long atMs, String by, String reason) {
        Entity last = Entities.copy(old.getEntity());
        last.setState(ByteBuffer.allocate(0));
        EntityRecord next = saved(Change.DELETED, old.getEpoch(), old.getVersion() + 1, last, atMs, by, reason);
        next.setSequence(old.getSequence());
        return next;
    }

    /** A tool's tombstone ends a worker's epoch, so that it does not pass for the worker's own. */
    static EntityRecord deletedByTool(EntityRecord old, long atMs, String by, String reason) {
        EntityRecord next = deleted(old, atMs, by, reason);
        if (old.getSequence() != 0) next.setEpoch(next.getEpoch() + 1);
        next.setSequence(0);
        return next;
    }

    static Grant grantOf(String key, EntityRecord record) {
        return new Grant(key, record.getEpoch(), record.getEntity());
    }
}
