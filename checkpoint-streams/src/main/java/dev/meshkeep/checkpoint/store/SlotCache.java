package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slots of one partition, evicted by second chance. Readers may call {@link #find}; the rest is the writer's. */
final class SlotCache {
    private static final int MAX_INDEX_ENTRIES = 8_192;

    private final StoreMemory memory;
    private final SlotTable slots = new SlotTable();
    private final Deque<Slot> clock = new ArrayDeque<>();
    /** The slots of a place share one, which then stays in the processor's cache. */
    private final Map<IndexEntry, IndexEntry> indexEntries = new HashMap<>();

    private final Listings listings = new Listings();
    private int emptied;
    private long listedBytes;
    private long bytes;
    private long reportedBytes;

    SlotCache(StoreMemory memory) {
        this.memory = memory;
    }

    @Nullable
    Slot find(String key) {
        return slots.find(key);
    }

    Listings listings() {
        return listings;
    }

    /** False if some are not cached. */
    boolean prefetch(String[] keys) {
        return slots.prefetch(keys);
    }

    /** Adds the slot of a key without a record. */
    Slot add(String key) {
        Slot slot = new Slot(key);
        slots.add(slot);
        clock.add(slot);
        bytes += slot.heapBytes();
        return slot;
    }

    /** Gives a slot a version that may be filed elsewhere, and says by how many bytes it grew. */
    int fill(Slot slot, @Nullable Header header, byte @Nullable [] record) {
        int before = slot.heapBytes();
        if (indexEntries.size() >= MAX_INDEX_ENTRIES) indexEntries.clear();
        slot.refile(header == null ? null : indexEntries.computeIfAbsent(IndexEntry.of(header), same -> same));
        if (header != null && record != null) {
            slot.update(header);
            slot.setRecord(record);
        }
        bytes += slot.heapBytes() - before;
        return slot.heapBytes() - before;
    }

    /** A key's record was removed. */
    void emptied() {
        emptied++;
    }

    void grew(long moreBytes) {
        bytes += moreBytes;
    }

    long growthSinceTrim() {
        return Math.max(0, bytes - reportedBytes);
    }

    /** Evicts down to the partition's share. No transaction is open, and queued slots fill only part of the share. */
    void trim() {
        if (emptied > clock.size() / 8) dropEmpty();
        // An import would otherwise push the entities in play out, and have the collector copy all of itself.
        while (!clock.isEmpty() && clock.getLast().imported && clock.getLast().queuedAt == null)
            evict(clock.removeLast());
        long share = memory.heapShare();
        bytes -= listedBytes;
        listedBytes = listings.trimTo(share / 16);
        bytes += listedBytes;
        for (int steps = 2 * clock.size(); bytes > share && steps > 0 && !clock.isEmpty(); steps--) {
            Slot slot = clock.remove();
            if (slot.used || slot.queuedAt != null) {
                slot.used = false;
                clock.add(slot);
            } else {
                evict(slot);
            }
        }
        slots.growFor(clock);
        report();
    }

    private void evict(Slot slot) {
        IndexEntry indexEntry = slot.indexEntry();
        if (indexEntry != null) listings.drop(indexEntry.place());
        slots.remove(slot);
        bytes -= slot.heapBytes();
    }

    /** No message's key is used twice, and their slots would crowd out the entities. */
    private void dropEmpty() {
        emptied = 0;
        for (int left = clock.size(); left > 0; left--) {
            Slot slot = clock.remove();
            if (slot.indexEntry() == null && slot.queuedAt == null) {
                evict(slot);
            } else {
                clock.add(slot);
            }
        }
    }

    /** Gives its bytes back to the ceiling. */
    void close() {
        bytes = 0;
        report();
    }

    private void report() {
        memory.cached(bytes - reportedBytes);
        reportedBytes = bytes;
    }
}
