package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Ledger;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The committed keys of places that were claimed, in order, so that the claim after a crash need not step through every
 * version that RocksDB still has of them. A listing is complete or absent. For the writer alone.
 */
final class Listings {
    /** In a longer one, making room for a key would cost more than its save. */
    private static final int MAX_KEYS = 16_384;

    private static final int BYTES_PER_PLACE = 200;

    /** Only a reference: the key is its slot's, and a listing goes when one of its slots does. */
    private static final int BYTES_PER_KEY = 8;

    private final Map<String, List<String>> byPlace = new LinkedHashMap<>();
    private long bytes;

    /** The keys after a given one, or null if the place is not listed. Good until the next commit. */
    @Nullable
    List<String> after(String place, String after) {
        List<String> keys = byPlace.get(place);
        if (keys == null) return null;
        int at = Collections.binarySearch(keys, after, Ledger.KEY_ORDER);
        return keys.subList(at < 0 ? -at - 1 : at + 1, keys.size());
    }

    /** Takes over a list of all the keys of a place that is not listed. */
    void put(String place, List<String> keys) {
        byPlace.put(place, keys);
        bytes += bytesOf(place, keys);
    }

    void add(String place, String key) {
        List<String> keys = byPlace.get(place);
        if (keys == null) return;
        keys.add(-Collections.binarySearch(keys, key, Ledger.KEY_ORDER) - 1, key);
        bytes += BYTES_PER_KEY;
        if (keys.size() > MAX_KEYS) drop(place);
    }

    void remove(String place, String key) {
        List<String> keys = byPlace.get(place);
        if (keys == null) return;
        keys.remove(Collections.binarySearch(keys, key, Ledger.KEY_ORDER));
        bytes -= BYTES_PER_KEY;
    }

    void drop(String place) {
        List<String> keys = byPlace.remove(place);
        if (keys != null) bytes -= bytesOf(place, keys);
    }

    /** Drops the oldest until the rest fit, and says how many bytes those take. */
    long trimTo(long maxBytes) {
        for (Iterator<Map.Entry<String, List<String>>> oldest =
                        byPlace.entrySet().iterator();
                bytes > maxBytes;
                oldest.remove()) {
            Map.Entry<String, List<String>> listing = oldest.next();
            bytes -= bytesOf(listing.getKey(), listing.getValue());
        }
        return bytes;
    }

    private static long bytesOf(String place, List<String> keys) {
        return BYTES_PER_PLACE + 2L * place.length() + (long) BYTES_PER_KEY * keys.size();
    }
}
