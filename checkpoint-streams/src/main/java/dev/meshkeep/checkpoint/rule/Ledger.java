package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's state, as the rule sees it. Every write is visible to the next read. Nobody changes a record or row
 * after it was put or returned.
 */
public interface Ledger {
    /** The order of every listing: by code point, which is also the order of the UTF-8 bytes. */
    Comparator<String> KEY_ORDER = (a, b) -> {
        for (int i = 0, shared = Math.min(a.length(), b.length()); i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    };

    /** What the rule needs to judge a write, tombstones included. Called for every save. */
    @Nullable
    Header header(String key);

    /** The whole record of a key that has a header. */
    EntityRecord record(String key);

    /** Stores a version and publishes it. The header is {@code Header.of(record)}. */
    void put(String key, EntityRecord record, Header header);

    /** The same for a version that takes only its motion from the given entity, and the rest from the stored one. */
    default void putPose(String key, EntityRecord pose, Header header) {
        put(key, PoseRecords.onto(record(key), pose), header);
    }

    /** Expires a tombstone. */
    void remove(String key);

    /** The first keys after the given one whose header names this place. Fewer than the limit means that is all. */
    List<String> keysIn(String place, String after, int limit);

    /** The first keys in the places with a prefix, by place and then by key, from the place whose rest is given. */
    List<String> keysByPlace(String prefix, String from, int limit);

    /** The first keys after the given one, tombstones included. Fewer than the limit means that is all. */
    List<String> keys(String after, int limit);

    /** How many records, tombstones aside, are in a scope. */
    long countInScope(String scope);

    @Nullable
    ControlRow row(String name);

    void putRow(String name, ControlRow row);

    void removeRow(String name);

    /** The names of the rows that start with a prefix, in order. */
    List<String> rowNames(String prefix);
}
