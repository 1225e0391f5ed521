package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The versions that the open transaction wrote, the last of each key. */
final class OpenChanges {
    /** A version, or with nulls the key's removal. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and the bytes must not be copied.
    record Version(Slot slot, @Nullable Header header, byte @Nullable [] bytes, boolean refiles) {}

    private final List<Version> versions = new ArrayList<>();
    private final Map<String, List<Slot>> arrivals = new HashMap<>();
    private long bytes;

    void put(Slot slot, @Nullable Header header, byte @Nullable [] record) {
        Version version = new Version(slot, header, record, !slot.isFiledLike(header));
        if (slot.change == Slot.UNCHANGED) {
            slot.change = versions.size();
            versions.add(version);
        } else {
            versions.set(slot.change, version);
        }
        if (version.refiles() && header != null) {
            arrivals.computeIfAbsent(header.place(), place -> new ArrayList<>()).add(slot);
        }
        bytes += 200 + (record == null ? 0 : record.length);
    }

    @Nullable
    Version of(Slot slot) {
        return slot.change == Slot.UNCHANGED ? null : versions.get(slot.change);
    }

    /** The slots that came to a place. They may have left it again. */
    List<Slot> arrivalsIn(String place) {
        return arrivals.getOrDefault(place, List.of());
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
