package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.CacheHost;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpField;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the small objects that were read in the last second, so that a crowd asking for the same ones costs neither
 * a slot nor the store anything. All are dropped when the host removes any object; the second bounds how long a removal
 * by another process goes unseen.
 */
final class SmallObjects {
    static final int MAX_OBJECT_BYTES = 64 * 1024;

    private static final long MAX_TOTAL_BYTES = 16L << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 512;
    private static final long LIFE_NANOS = 1_000_000_000;

    record Copy(HttpField checksum, ByteBuffer bytes) {}

    /** Take it before reading the store, so that a copy which a removal overtook goes where nobody will look. */
    static final class Generation {
        private final long startNanos = System.nanoTime();
        private final long removals;
        private final Map<String, Copy> copies = new ConcurrentHashMap<>();
        private final AtomicLong bytes = new AtomicLong();

        private Generation(long removals) {
            this.removals = removals;
        }

        @Nullable
        Copy find(String key) {
            return copies.get(key);
        }

        void keep(String key, Copy copy) {
            if (bytes.addAndGet(copy.bytes.remaining() + (long) ENTRY_OVERHEAD_BYTES) <= MAX_TOTAL_BYTES) {
                copies.put(key, copy);
            }
        }
    }

    private final CacheHost host;
    private volatile Generation current = new Generation(-1);

    SmallObjects(CacheHost host) {
        this.host = host;
    }

    Generation current() {
        Generation generation = current;
        long removals = host.removals();
        if (generation.removals != removals || System.nanoTime() - generation.startNanos > LIFE_NANOS) {
            generation = new Generation(removals);
            current = generation;
        }
        return generation;
    }
}
