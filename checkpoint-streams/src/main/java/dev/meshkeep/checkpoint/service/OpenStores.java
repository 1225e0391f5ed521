package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.store.Changelog;
import dev.meshkeep.checkpoint.store.PartitionStore;
import dev.meshkeep.checkpoint.store.StoreMemory;
import dev.meshkeep.schemas.wire.Wire;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.streams.state.StoreBuilder;

/** The stores that are open on this instance. Each is shared by the two state stores of its task. */
final class OpenStores {
    private record Shared(PartitionStore store, AtomicInteger users) {}

    private final Map<Integer, Shared> open = new ConcurrentHashMap<>();
    private final LongAdder restored = new LongAdder();
    private final Changelog.Origin origin;
    private final StoreMemory memory;
    private final Wire wire;

    OpenStores(Changelog.Origin origin, StoreMemory memory, Wire wire) {
        this.origin = origin;
        this.memory = memory;
        this.wire = wire;
    }

    /** Streams lets one thread at a time have a task's folder. */
    PartitionStore acquire(int partition, Path taskFolder) {
        Shared shared = open.get(partition);
        if (shared == null) {
            Path folder = taskFolder.resolve("store");
            shared = new Shared(
                    PartitionStore.open(folder, partition, origin, memory, wire, InstantSource.system()),
                    new AtomicInteger());
            open.put(partition, shared);
        }
        shared.users().incrementAndGet();
        return shared.store();
    }

    void release(int partition) {
        Shared shared = Objects.requireNonNull(open.get(partition));
        if (shared.users().decrementAndGet() == 0) {
            open.remove(partition);
            shared.store().close();
        }
    }

    LongAdder restored() {
        return restored;
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    StoreBuilder<ChangelogStore> builder(Changelog changelog) {
        return new Builder(changelog, this);
    }

    /** The stores have a cache of their own and are always logged, so there is nothing to switch. */
    private record Builder(Changelog changelog, OpenStores stores) implements StoreBuilder<ChangelogStore> {
        @Override
        public ChangelogStore build() {
            return new ChangelogStore(changelog, stores);
        }

        @Override
        public String name() {
            return ChangelogStore.nameOf(changelog);
        }

        @Override
        public boolean loggingEnabled() {
            return true;
        }

        @Override
        public Map<String, String> logConfig() {
            return Map.of();
        }

        @Override
        public Builder withCachingEnabled() {
            return this;
        }

        @Override
        public Builder withCachingDisabled() {
            return this;
        }

        @Override
        public Builder withLoggingEnabled(Map<String, String> config) {
            return this;
        }

        @Override
        public Builder withLoggingDisabled() {
            return this;
        }
    }
}
