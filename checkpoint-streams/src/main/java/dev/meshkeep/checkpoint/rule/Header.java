package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;

/**
 * The part of a record that decides verdicts and listings, small enough to keep in memory for every hot entity.
 *
 * @param place where the index lists it: one of {@link Places}, or for a tombstone the hour of its delete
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
        return of(
                record,
                !deleted && Places.isRestorable(entity),
                entity.getOwned(),
                deleted ? Tombstones.placeAt(record.getSavedAt()) : Places.of(entity.getLocation()),
                entity.getLocation().getScope(),
                entity.getTypeName());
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
