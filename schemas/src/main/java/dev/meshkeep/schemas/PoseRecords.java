package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * Versions in the entities topic that have only a new motion. They have a Kafka key of their own, on the entity's
 * partition, so compaction keeps the last whole record beside the last of them.
 */
public final class PoseRecords {
    /** After so many in a row comes a whole record, so a reader never has to look far back. */
    public static final int MAX_IN_A_ROW = 64;

    /** No entity's key holds a tab. */
    private static final String SUFFIX = "\tpose";

    private static final Location NOWHERE = new Location("", "", "", "");
    private static final ByteBuffer NO_STATE = ByteBuffer.allocate(0);

    private PoseRecords() {}

    public static String keyOf(String entityKey) {
        return entityKey + SUFFIX;
    }

    public static boolean isKey(String key) {
        return key.endsWith(SUFFIX);
    }

    public static boolean isKey(byte[] key) {
        return key.length > SUFFIX.length() && key[key.length - SUFFIX.length()] == '\t';
    }

    /** The entity that a Kafka key of either kind belongs to. */
    public static String entityOf(String key) {
        return isKey(key) ? key.substring(0, key.length() - SUFFIX.length()) : key;
    }

    /** An entity with nothing but a motion. */
    public static Entity blank(Motion motion) {
        return new Entity("", 0, 0L, "", false, false, false, false, NOWHERE, motion, NO_STATE);
    }

    /** Whether it is a pose record as it stands in the topic, without the rest of its entity. */
    public static boolean isPose(EntityRecord record) {
        return record.getBase() != 0;
    }

    /** Turns a version into a pose record that continues the given whole one. {@link #onto} is the way back. */
    public static void strip(EntityRecord version, long base) {
        version.setBase(base);
        version.setEntity(blank(version.getEntity().getMotion()));
    }

    /** Whether a pose record continues a version. If not, skip it: a later whole record has replaced both. */
    public static boolean continues(EntityRecord pose, long epoch, long version) {
        return pose.getEpoch() == epoch && pose.getBase() <= version && version < pose.getVersion();
    }

    /** The whole version that a pose record stands for: all is its own but the entity, of which only the motion is. */
    public static EntityRecord onto(EntityRecord whole, EntityRecord pose) {
        Entity old = whole.getEntity();
        Entity entity = new Entity(
                old.getTypeName(),
                old.getTypeId(),
                old.getSceneId(),
                old.getName(),
                old.getServerDriven(),
                old.getOwned(),
                old.getStowed(),
                old.getWreck(),
                old.getLocation(),
                pose.getEntity().getMotion(),
                old.getState());
        return new EntityRecord(
                pose.getEpoch(),
                pose.getVersion(),
                pose.getHolder(),
                pose.getSequence(),
                pose.getUnloadedUnder(),
                0L,
                pose.getChange(),
                pose.getSavedAt(),
                pose.getSavedBy(),
                pose.getReason(),
                pose.getTransaction(),
                entity);
    }

    /** The same for a pose record from the topic, which stands for nothing unless it continues the whole one. */
    public static Optional<EntityRecord> merge(EntityRecord whole, EntityRecord pose) {
        return continues(pose, whole.getEpoch(), whole.getVersion())
                ? Optional.of(onto(whole, pose))
                : Optional.empty();
    }

    /** The last version, given the last whole record and the last pose record. */
    public static EntityRecord last(EntityRecord whole, EntityRecord pose) {
        return merge(whole, pose).orElse(whole);
    }
}
