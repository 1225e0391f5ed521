package dev.meshkeep.cache.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Objects on the heap, gone when the process ends. */
final class MemoryStore implements ObjectStore {
    private static final class Kept {
        final Checksum checksum;
        final byte[] bytes;
        final AtomicLong lastReadMillis;

        Kept(Checksum checksum, byte[] bytes, long nowMillis) {
            this.checksum = checksum;
            this.bytes = bytes;
            this.lastReadMillis = new AtomicLong(nowMillis);
        }
    }

    private record Lease(String holder, long endNanos) {
        boolean hasEnded() {
            return System.nanoTime() - endNanos >= 0;
        }
    }

    private final Map<CacheKey, Kept> objects = new ConcurrentHashMap<>();
    private final Map<CacheKey, Lease> leases = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public @Nullable StoredObject open(CacheKey key) {
        Kept kept = objects.get(key);
        if (kept == null) {
            return null;
        }
        var body = new ByteArrayInputStream(kept.bytes);
        return new StoredObject(kept.checksum, kept.bytes.length, kept.lastReadMillis.get(), body, null);
    }

    @Override
    public boolean create(CacheKey key, Checksum checksum, InputStream body, long nowMillis) throws IOException {
        return objects.putIfAbsent(key, new Kept(checksum, body.readAllBytes(), nowMillis)) == null;
    }

    @Override
    public void touch(CacheKey key, long nowMillis) {
        Kept kept = objects.get(key);
        if (kept != null) {
            kept.lastReadMillis.set(nowMillis);
        }
    }

    @Override
    public boolean remove(CacheKey key) {
        return objects.remove(key) != null;
    }

    @Override
    public void clear() {
        objects.clear();
    }

    @Override
    public void forEach(Consumer<Entry> visitor) {
        objects.forEach((key, kept) -> visitor.accept(new Entry(key, kept.bytes.length, kept.lastReadMillis.get())));
    }

    @Override
    public boolean lease(CacheKey key, String holder, Duration length) {
        Lease wanted = new Lease(holder, System.nanoTime() + length.toNanos());
        return wanted.equals(
                leases.merge(key, wanted, (held, next) -> held.hasEnded() || held.holder.equals(holder) ? next : held));
    }

    @Override
    public void release(CacheKey key, String holder) {
        leases.computeIfPresent(key, (unused, held) -> held.holder.equals(holder) ? null : held);
    }

    @Override
    public void tidy() {
        leases.values().removeIf(Lease::hasEnded);
    }
}
