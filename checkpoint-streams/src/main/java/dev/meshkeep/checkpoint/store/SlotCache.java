package dev.meshkeep.checkpoint.store;

import dev.meshkeep.checkpoint.rule.Header;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The slots of one partition, evicted by second chance. Readers may call {@link #find}; the rest is the writer's. */
final class SlotCache {
    private final StoreMemory memory;
    private final Map<String, Slot> slots = new ConcurrentHashMap<>();
    private final Deque<Slot> clock = new ArrayDeque<>();
    private long bytes;
    private long reportedBytes;

    SlotCache(StoreMemory memory) {
        this.memory = memory;
    }

    @Nullable
    Slot find(String key) {
        return slots.get(key);
    }

    Slot add(String key, @Nullable Header header) {
        Slot slot = new Slot(key);
        slot.refile(header);
        slots.put(key, slot);
        clock.add(slot);
        bytes += slot.heapBytes();
        return slot;
    }

    void grew(long moreBytes) {
        bytes += moreBytes;
    }

    long growthSinceTrim() {
        return Math.max(0, bytes - reportedBytes);
    }

    /** Evicts down to the partition's share. No transaction is open, and queued slots fill only part of the share. */
    void trim() {
        long share = memory.heapShare();
        for (int steps = 2 * clock.size(); bytes > share && steps > 0 && !clock.isEmpty(); steps--) {
            Slot slot = clock.remove();
            if (slot.used || slot.queuedAt != null) {
                slot.used = false;
                clock.add(slot);
            } else {
                slots.remove(slot.key);
                bytes -= slot.heapBytes();
            }
        }
        report();
    }

    void clear() {
        slots.clear();
        clock.clear();
        bytes = 0;
        report();
    }

    private void report() {
        memory.cached(bytes - reportedBytes);
        reportedBytes = bytes;
    }
}
