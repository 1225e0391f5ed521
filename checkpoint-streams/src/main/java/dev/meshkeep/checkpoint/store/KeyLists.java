package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import dev.meshkeep.checkpoint.store.OpenChanges.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists keys as the writer sees them: the committed ones, less and plus what the open transaction has moved. */
record KeyLists(Disk disk, SlotCache cache, SlotLoader loader, OpenChanges open) {
    /** A listing caches the records that it passes, since a claim asks for each of them next. */
    private static final int READ_AHEAD_BYTES = 1 << 20;

    List<String> keysIn(String place, String after, int limit) {
        List<String> listed = cache.listings().after(place, after);
        List<String> keys = listed == null ? storedIn(place, after, limit) : stillIn(place, listed, limit);
        List<Slot> arrivals = open.arrivalsIn(place);
        return arrivals.isEmpty()
                ? keys
                : merge(keys, arrivals.stream().filter(slot -> isIn(slot, place)), after, limit);
    }

    List<String> keysByPlace(String prefix, String from, int limit) {
        SortedSet<String> found = new TreeSet<>(Ledger.KEY_ORDER);
        disk.scan(RocksFormat.RECORDS + prefix, from, (rest, value) -> {
            int end = rest.indexOf('\0');
            if (!hasLeft(cache.find(rest.substring(end + 1)), prefix + rest.substring(0, end)))
                found.add(prefix + rest);
            return found.size() < limit;
        });
        int places = 0;
        for (String place : open.placesWithArrivals(prefix + from)) {
            if (!place.startsWith(prefix) || places == limit) break;
            List<Slot> arrived = open.arrivalsIn(place).stream()
                    .filter(slot -> isIn(slot, place))
                    .toList();
            arrived.forEach(slot -> found.add(place + '\0' + slot.key));
            if (!arrived.isEmpty()) places++;
        }
        return found.stream()
                .limit(limit)
                .map(address -> address.substring(address.indexOf('\0') + 1))
                .toList();
    }

    List<String> keys(String after, int limit) {
        List<String> keys = new ArrayList<>();
        disk.scan(RocksFormat.INDEX_ENTRIES, Disk.after(after), (key, value) -> {
            Slot slot = cache.find(key);
            if (slot == null || open.header(slot) != null) keys.add(key);
            return keys.size() < limit;
        });
        Stream<Slot> written =
                open.all().stream().filter(version -> version.header() != null).map(Version::slot);
        return merge(keys, written, after, limit);
    }

    private List<String> stillIn(String place, List<String> listed, int limit) {
        cache.prefetch(listed.stream().limit(limit).toArray(String[]::new));
        return listed.stream()
                .filter(key -> !hasLeft(cache.find(key), place))
                .limit(limit)
                .toList();
    }

    private List<String> storedIn(String place, String after, int limit) {
        List<String> keys = new ArrayList<>();
        List<String> cached = new ArrayList<>();
        boolean[] isWhole = {after.isEmpty()};
        long readAheadEnd = cache.growthSinceTrim() + READ_AHEAD_BYTES;
        disk.scan(RocksFormat.recordsIn(place), Disk.after(after), (key, value) -> {
            Slot slot = cache.find(key);
            if (slot == null && cache.growthSinceTrim() < readAheadEnd) slot = loader.load(key, value.get());
            if (slot == null) isWhole[0] = false;
            else cached.add(slot.key);
            if (!hasLeft(slot, place)) keys.add(key);
            return keys.size() < limit;
        });
        if (isWhole[0] && keys.size() < limit) cache.listings().put(place, cached);
        return keys;
    }

    /** Whether the open transaction took a key out of the place in which it is committed. */
    private boolean hasLeft(@Nullable Slot slot, String place) {
        return slot != null && slot.change != Slot.UNCHANGED && !isIn(slot, place);
    }

    private boolean isIn(Slot slot, String place) {
        Header header = open.header(slot);
        return header != null && header.place().equals(place);
    }

    private static List<String> merge(List<String> stored, Stream<Slot> written, String after, int limit) {
        Stream<String> later = written.map(slot -> slot.key).filter(key -> Ledger.KEY_ORDER.compare(key, after) > 0);
        return Stream.concat(stored.stream(), later)
                .sorted(Ledger.KEY_ORDER)
                .distinct()
                .limit(limit)
                .toList();
    }
}
