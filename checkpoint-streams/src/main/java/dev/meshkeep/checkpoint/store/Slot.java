package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The committed version of one key, in the heap. A save overwrites it in place: were each version a new object that
 * lives until the next, the collector would copy the whole hot world in every young collection.
 */
final class Slot {
    static final int UNCHANGED = -1;

    private static final byte[] NO_POSE = {};

    /** For the version and sequence, whose encodings grow. */
    private static final int SPARE_BYTES = 16;

    /** This object, its share of the table, and the headers of its key and array, and a share of its index entry. */
    private static final int OVERHEAD_BYTES = 236;

    final String key;
    final int hash;

    /** The next in its bucket of the table. */
    @Nullable
    Slot next;

    /** Its index in the open transaction. */
    int change = UNCHANGED;
    /** The version of the last whole record that was written for it, committed or not; 0 if no pose record may follow. */
    long base;

    /** How many pose records the changelog has after that one. */
    int posesInARow;

    /** Its newest version is a pose that the changelog has yet to get. */
    boolean poseIsUnpublished;

    /** RocksDB has an older version, in the same place. */
    boolean dirty;
    /** It was created without a holder, as by an import, and RocksDB has it. */
    boolean imported;
    /** It was used since eviction last came by. */
    boolean used;
    /** The commit since which it waits to be written, if it does. */
    WriteBehind.@Nullable Mark queuedAt;

    private long epoch;
    private long version;
    private long holder;
    private long sequence;
    private long unloadedUnder;
    private boolean restorable;
    private @Nullable IndexEntry indexEntry;
    private byte @Nullable [] bytes;
    private int length;

    /** A pose record that is newer than the whole one, if its length is above 0. */
    private byte[] pose = NO_POSE;

    private int poseLength;

    Slot(String key) {
        this.key = key;
        this.hash = key.hashCode();
    }

    /** Reads from each line of memory that a save will need. False if the key has another length, or no record. */
    boolean touch(int keyLength) {
        return keyLength > 0
                && key.length() == keyLength
                && (key.charAt(keyLength - 1) | version | sequence | base | length | pose.length) != -1
                && indexEntry != null;
    }

    /** Null if the key has no record. */
    @Nullable
    Header header() {
        return indexEntry == null
                ? null
                : new Header(
                        epoch,
                        version,
                        holder,
                        sequence,
                        unloadedUnder,
                        indexEntry.deleted(),
                        restorable,
                        indexEntry.owned(),
                        indexEntry.place(),
                        indexEntry.scope(),
                        indexEntry.type());
    }

    /** Whether a version would be listed and counted as this one is. */
    boolean isFiledLike(@Nullable Header other) {
        return other != null && indexEntry != null && indexEntry.fits(other);
    }

    /** Takes all of a header but its index entry. */
    void update(Header header) {
        epoch = header.epoch();
        version = header.version();
        holder = header.holder();
        sequence = header.sequence();
        unloadedUnder = header.unloadedUnder();
        restorable = header.restorable();
    }

    /** Null if the key has no record. */
    @Nullable
    IndexEntry indexEntry() {
        return indexEntry;
    }

    void refile(@Nullable IndexEntry to) {
        indexEntry = to;
        if (to == null) bytes = null;
    }

    byte[] copyOfWhole() {
        return Arrays.copyOf(Objects.requireNonNull(bytes, key), length);
    }

    byte @Nullable [] copyOfPose() {
        return poseLength == 0 ? null : Arrays.copyOf(pose, poseLength);
    }

    /** Takes a pose record, and says by how many bytes the slot grew. */
    int setPose(byte[] record) {
        int before = pose.length;
        if (record.length > before) pose = new byte[record.length + SPARE_BYTES];
        System.arraycopy(record, 0, pose, 0, record.length);
        poseLength = record.length;
        return pose.length - before;
    }

    /** Takes a record, and says by how many bytes the slot grew. */
    int setRecord(byte[] record) {
        int before = bytes == null ? 0 : bytes.length;
        if (bytes == null || record.length > before || record.length < before / 2) {
            bytes = Arrays.copyOf(record, record.length + SPARE_BYTES);
        } else {
            System.arraycopy(record, 0, bytes, 0, record.length);
        }
        length = record.length;
        poseLength = 0;
        return bytes.length - before;
    }

    int heapBytes() {
        return OVERHEAD_BYTES + 2 * key.length() + pose.length + (bytes == null ? 0 : bytes.length);
    }
}
