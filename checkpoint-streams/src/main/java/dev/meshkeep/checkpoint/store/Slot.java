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

    /** This object, its map entry, and the headers of its strings and array. */
    private static final int OVERHEAD_BYTES = 300;

    final String key;

    /** Its index in the open transaction. */
    int change = UNCHANGED;
    /** RocksDB has an older version, in the same place. */
    boolean dirty;
    /** It was used since eviction last came by. */
    boolean used;
    /** The commit since which it waits to be written, if it does. */
    WriteBehind.@Nullable Mark queuedAt;

    private long epoch;
    private long version;
    private long holder;
    private long sequence;
    private long unloadedUnder;
    private boolean deleted;
    private boolean restorable;
    private @Nullable String place;
    private String scope = "";
    private byte @Nullable [] bytes;
    private int length;

    Slot(String key) {
        this.key = key;
    }

    /** Null if the key has no record. */
    @Nullable
    Header header() {
        return place == null
                ? null
                : new Header(epoch, version, holder, sequence, unloadedUnder, deleted, restorable, place, scope);
    }

    /** Whether a version would be listed and counted as this one is. */
    boolean isFiledLike(@Nullable Header other) {
        return other != null
                && other.place().equals(place)
                && other.scope().equals(scope)
                && other.deleted() == deleted;
    }

    /** Takes a version that is listed and counted as this one is. */
    void update(Header header) {
        epoch = header.epoch();
        version = header.version();
        holder = header.holder();
        sequence = header.sequence();
        unloadedUnder = header.unloadedUnder();
        restorable = header.restorable();
    }

    void refile(@Nullable Header header) {
        if (header == null) {
            place = null;
            bytes = null;
        } else {
            update(header);
            deleted = header.deleted();
            place = header.place();
            scope = header.scope();
        }
    }

    boolean hasRecord() {
        return bytes != null;
    }

    byte[] copyOfRecord() {
        return Arrays.copyOf(Objects.requireNonNull(bytes, key), length);
    }

    /** Takes a record, and says by how many bytes the slot grew. */
    int setRecord(byte[] record) {
        int before = bytes == null ? 0 : bytes.length;
        if (bytes == null || record.length > before || record.length < before / 2) {
            // The spare room is for the version and sequence, whose encodings grow.
            bytes = Arrays.copyOf(record, record.length + 16);
        } else {
            System.arraycopy(record, 0, bytes, 0, record.length);
        }
        length = record.length;
        return bytes.length - before;
    }

    int heapBytes() {
        int chars = key.length() + scope.length() + (place == null ? 0 : place.length());
        return OVERHEAD_BYTES + 2 * chars + (bytes == null ? 0 : bytes.length);
    }
}
