package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.StoredMessage;

/**
 * The part of a record that decides verdicts and listings, small enough to keep in memory for every hot entity.
 *
 * @param deleted it is no entity: a tombstone, or a message
 * @param place where the index lists it: one of {@link Places}, for a tombstone the hour of its delete, and for a message its state
 */
public record Header(
        long epoch,
        long version,
        long holder,
        long sequence,
        long unloadedUnder,
        boolean deleted,
        boolean restorable,
        boolean owned,
        String place,
        String scope,
        String type) {

    public static Header of(EntityRecord record) {
        Entity entity = record.getEntity();
        boolean deleted = record.getChange() == Change.DELETED;
        if (!deleted && MessageRecords.isMessage(entity)) {
            StoredMessage stored = MessageRecords.messageOf(entity);
            return ofMessage(record, MessageTable.placeOf(stored), stored.getNumber());
        }
        return of(
                record,
                !deleted && Places.isRestorable(entity),
                entity.getOwned(),
                deleted ? Tombstones.placeAt(record.getSavedAt()) : Places.of(entity.getLocation()),
                entity.getLocation().getScope(),
                entity.getTypeName());
    }

    /** A message is never unloaded, so that field has its number, and a mailbox is sorted without reading it. */
    static Header ofMessage(EntityRecord record, String place, long number) {
        return new Header(
                record.getEpoch(),
                record.getVersion(),
                0,
                record.getSequence(),
                number,
                true,
                false,
                false,
                place,
                "",
                "");
    }

    long messageNumber() {
        return unloadedUnder;
    }

    /** The header after a version that changes only the motion. */
    public Header movedBy(EntityRecord pose) {
        return of(pose, restorable, owned, place, scope, type);
    }

    /** The rest comes from the entity, which a pose record leaves out. */
    private static Header of(
            EntityRecord record, boolean restorable, boolean owned, String place, String scope, String type) {
        return new Header(
                record.getEpoch(),
                record.getVersion(),
                record.getHolder(),
                record.getSequence(),
                record.getUnloadedUnder(),
                record.getChange() == Change.DELETED,
                restorable,
                owned,
                place,
                scope,
                type);
    }

    /** Whether a claim at this lease epoch gets the record, once it has no holder. */
    boolean isOfferedUnder(long leaseEpoch) {
        return restorable && unloadedUnder != leaseEpoch;
    }
}
