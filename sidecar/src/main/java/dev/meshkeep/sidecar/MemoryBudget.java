package dev.meshkeep.sidecar;

import dev.meshkeep.sidecar.protocol.ClosingCause;
import dev.meshkeep.sidecar.wire.Hangup;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The part of the heap that games may take. When they want more, the one that takes most loses its connection. */
final class MemoryBudget {
    /** What one game takes. */
    final class Share implements AutoCloseable {
        private final Runnable wake;
        private volatile long bytes;
        private volatile boolean isEvicted;

        private Share(Runnable wake) {
            this.wake = wake;
        }

        /** Throws a {@link Hangup} if this game is the one that has to go. */
        void set(long now) {
            boolean isOver = used.addAndGet(now - bytes) > limitBytes;
            bytes = now;
            if (isOver) evictLargest();
            if (!isEvicted) return;
            throw new Hangup(
                    ClosingCause.UNAVAILABLE,
                    "the sidecar's games need over %d MiB, and this one most; give it a larger heap, as with JAVA_OPTS=-Xmx1g"
                            .formatted(limitBytes >> 20));
        }

        @Override
        public void close() {
            shares.remove(this);
            used.addAndGet(-bytes);
        }
    }

    private final long limitBytes;
    private final AtomicLong used = new AtomicLong();
    private final Set<Share> shares = ConcurrentHashMap.newKeySet();

    MemoryBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    Share open(Runnable wake) {
        Share share = new Share(wake);
        shares.add(share);
        return share;
    }

    private synchronized void evictLargest() {
        List<Share> staying = shares.stream().filter(share -> !share.isEvicted).toList();
        if (staying.stream().mapToLong(share -> share.bytes).sum() <= limitBytes) return;
        Share largest = Collections.max(staying, Comparator.comparingLong(share -> share.bytes));
        largest.isEvicted = true;
        largest.wake.run();
    }
}
