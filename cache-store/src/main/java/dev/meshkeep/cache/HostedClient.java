package dev.meshkeep.cache;

import dev.meshkeep.cache.store.BadObjectException;
import dev.meshkeep.cache.store.CacheHost;
import dev.meshkeep.cache.store.CacheKey;
import dev.meshkeep.cache.store.Checksum;
import dev.meshkeep.cache.store.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The client of a store that this process opens by itself. */
final class HostedClient implements CacheClient {
    private final CacheHost host;

    HostedClient(CacheHost host) {
        this.host = host;
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        CacheKey checked = new CacheKey(key);
        try (StoredObject object = host.get(checked)) {
            return object == null ? Optional.empty() : Optional.of(object.readChecked());
        } catch (BadObjectException e) {
            host.verify(checked);
            return Optional.empty();
        }
    }

    @Override
    public boolean put(String key, byte[] bytes) throws IOException {
        return host.put(new CacheKey(key), Checksum.of(bytes), new ByteArrayInputStream(bytes));
    }

    @Override
    public boolean lease(String key, String holder, Duration length) throws IOException {
        return host.lease(new CacheKey(key), holder, length);
    }

    @Override
    public void release(String key, String holder) throws IOException {
        host.release(new CacheKey(key), holder);
    }

    @Override
    public void close() {
        host.close();
    }
}
