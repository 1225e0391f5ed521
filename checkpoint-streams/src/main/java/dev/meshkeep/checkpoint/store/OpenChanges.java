package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.checkpoint.rule.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The versions that the open transaction wrote, the last of each key. */
final class OpenChanges {
    /**
     * A version, or with nulls the key's removal.
     *
     * @param whole null if the slot's whole record still stands
     * @param pose a pose record that came after the whole one
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and the bytes must not be copied.
    record Version(
            Slot slot, @Nullable Header header, byte @Nullable [] whole, byte @Nullable [] pose, boolean refiles) {}

    private final List<Version> versions = new ArrayList<>();
    private final NavigableMap<String, List<Slot>> arrivals = new TreeMap<>(Ledger.KEY_ORDER);
    private long bytes;

    void put(Slot slot, @Nullable Header header, byte @Nullable [] record) {
        Version version = new Version(slot, header, record, null, !slot.isFiledLike(header));
        add(version, record == null ? 0 : record.length);
        if (version.refiles() && header != null) {
            arrivals.computeIfAbsent(header.place(), place -> new ArrayList<>()).add(slot);
        }
    }

    void putPose(Slot slot, Header header, byte[] pose) {
        Version before = of(slot);
        add(
                new Version(
                        slot, header, before == null ? null : before.whole(), pose, before != null && before.refiles()),
                pose.length);
    }

    private void add(Version version, int recordBytes) {
        Slot slot = version.slot();
        if (slot.change == Slot.UNCHANGED) {
            slot.change = versions.size();
            versions.add(version);
        } else {
            versions.set(slot.change, version);
        }
        bytes += 200 + recordBytes;
    }

    @Nullable
    Version of(Slot slot) {
        return slot.change == Slot.UNCHANGED ? null : versions.get(slot.change);
    }

    /** A slot's header, with what was written since the commit. Null if the key has no record. */
    @Nullable
    Header header(Slot slot) {
        Version version = of(slot);
        return version == null ? slot.header() : version.header();
    }

    /** The slots that came to a place. They may have left it again. */
    List<Slot> arrivalsIn(String place) {
        return arrivals.getOrDefault(place, List.of());
    }

    /** In order, from the given one. */
    Set<String> placesWithArrivals(String from) {
        return arrivals.tailMap(from, true).keySet();
    }

    List<Version> all() {
        return versions;
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        versions.clear();
        arrivals.clear();
        bytes = 0;
    }
}
