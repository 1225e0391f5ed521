package dev.meshkeep.checkpoint.store;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The slots that RocksDB has an older version of, oldest first. A slot waits as long as the replay after a crash and
 * the memory allow, so that many saves of a hot entity cost one write. Slots fall due at the pace at which they came,
 * so each commit writes a small slice.
 */
final class WriteBehind {
    /** A point in the changelog: the last offset before it, the cost of replaying up to it, and its time. */
    record Mark(long offset, long replayBytes, long atMs) {}

    /** Decoding and index entry a record costs as much as reading this many bytes more. */
    private static final int REPLAY_BYTES_PER_RECORD = 300;

    private static final long MAX_WAIT_MS = 15_000;
    private static final int MIN_SLICE = 256;
    private static final int COMMITS_PER_QUEUE = 10;

    private final StoreMemory memory;
    private final Deque<Slot> queue = new ArrayDeque<>();
    private long queuedBytes;
    private long replayBytes;
    private Mark now;
    private Mark checkpointed;

    WriteBehind(StoreMemory memory, long offset, long nowMs) {
        this.memory = memory;
        this.now = new Mark(offset, 0, nowMs);
        this.checkpointed = now;
    }

    void logged(int bytes) {
        replayBytes += bytes + REPLAY_BYTES_PER_RECORD;
    }

    /** Call it before {@link #advance}, so that the slot is marked with the point before its change. */
    void add(Slot slot) {
        slot.dirty = true;
        if (slot.queuedAt == null) {
            slot.queuedAt = now;
            queue.add(slot);
            queuedBytes += slot.heapBytes();
        }
    }

    void grew(Slot slot, int moreBytes) {
        if (slot.queuedAt != null) queuedBytes += moreBytes;
    }

    void advance(long offset, long nowMs) {
        now = new Mark(offset, replayBytes, nowMs);
    }

    long offset() {
        return now.offset();
    }

    /** Takes the next slot that is due, given how many were taken in this commit, and how many changed in it. */
    @Nullable
    Slot takeDue(int taken, int changed) {
        Mark oldest = oldest();
        boolean pressed = queuedBytes > memory.heapShare() * 3 / 4;
        boolean isCostly = now.replayBytes() - oldest.replayBytes() > memory.replayShare() * 3 / 4;
        boolean isOld = now.atMs() - oldest.atMs() > MAX_WAIT_MS;
        // Those that are merely old often fall due together, and nothing is judged while a commit writes them.
        int slice = MIN_SLICE + (isCostly ? 2 * changed : Math.min(2 * changed, queue.size() / COMMITS_PER_QUEUE));
        return pressed || ((isCostly || isOld) && taken < slice) ? take() : null;
    }

    @Nullable
    Slot take() {
        Slot slot = queue.poll();
        if (slot != null) {
            slot.queuedAt = null;
            queuedBytes -= slot.heapBytes();
        }
        return slot;
    }

    Collection<Slot> queued() {
        return queue;
    }

    /** Whether a checkpoint would now save enough replay to be worth a flush. */
    boolean wantsCheckpoint() {
        Mark oldest = oldest();
        return oldest.replayBytes() - checkpointed.replayBytes() > memory.replayShare() / 4
                || oldest.atMs() - checkpointed.atMs() > MAX_WAIT_MS;
    }

    /** The offset up to which RocksDB has every change, noted as checkpointed. */
    long checkpoint() {
        checkpointed = oldest();
        return checkpointed.offset();
    }

    private Mark oldest() {
        Slot head = queue.peek();
        return head == null ? now : Objects.requireNonNull(head.queuedAt);
    }
}
