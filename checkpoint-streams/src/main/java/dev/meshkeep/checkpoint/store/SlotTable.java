package dev.meshkeep.checkpoint.store;

import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Slots by key. Unlike a general map it can be asked for many keys at once, and a save spends more time waiting for its
 * slot to come from main memory than on anything else. Readers may call {@link #find} while the writer adds; nobody
 * reads while it removes or grows.
 */
final class SlotTable {
    private static final int FIRST_BUCKETS = 1 << 14;

    private AtomicReferenceArray<@Nullable Slot> buckets = new AtomicReferenceArray<>(FIRST_BUCKETS);

    @Nullable
    Slot find(String key) {
        int hash = key.hashCode();
        Slot slot = buckets.getAcquire(bucket(hash));
        while (slot != null && !(slot.hash == hash && slot.key.equals(key))) slot = slot.next;
        return slot;
    }

    /**
     * Marks the slots of these keys as used, and says whether nearly all seem to be there. No step of a pass depends on the
     * one before, so their waits overlap.
     */
    boolean prefetch(String[] keys) {
        int[] hashes = new int[keys.length];
        @Nullable Slot[] slots = new Slot[keys.length];
        for (int i = 0; i < keys.length; i++) hashes[i] = keys[i].hashCode();
        for (int i = 0; i < keys.length; i++) slots[i] = buckets.getPlain(bucket(hashes[i]));
        for (int depth = 0; depth < 2; depth++) {
            for (int i = 0; i < keys.length; i++) {
                Slot slot = slots[i];
                if (slot != null && slot.hash != hashes[i]) slots[i] = slot.next;
            }
        }
        int found = 0;
        for (int i = 0; i < keys.length; i++) {
            Slot slot = slots[i];
            if (slot != null && slot.hash == hashes[i]) {
                slot.used |= slot.touch(keys[i].length());
                found++;
            }
        }
        return keys.length - found <= keys.length / 16;
    }

    void add(Slot slot) {
        int bucket = bucket(slot.hash);
        slot.next = buckets.getPlain(bucket);
        buckets.setRelease(bucket, slot);
    }

    void remove(Slot slot) {
        int bucket = bucket(slot.hash);
        Slot before = null;
        for (Slot at = buckets.getPlain(bucket); at != slot; at = before.next) before = Objects.requireNonNull(at);
        if (before == null) {
            buckets.setPlain(bucket, slot.next);
        } else {
            before.next = slot.next;
        }
    }

    /** Makes room if these, which are all the slots, have become too many. */
    void growFor(Collection<Slot> all) {
        if (2 * all.size() <= buckets.length()) return;
        buckets = new AtomicReferenceArray<>(4 * Integer.highestOneBit(all.size()));
        all.forEach(this::add);
    }

    private int bucket(int hash) {
        return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(buckets.length() - 1);
    }
}
