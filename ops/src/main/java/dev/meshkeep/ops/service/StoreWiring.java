package dev.meshkeep.ops.service;

import dev.meshkeep.checkpoint.topology.CheckpointService;
import dev.meshkeep.checkpoint.topology.CheckpointSettings;
import dev.meshkeep.checkpoint.topology.CheckpointStats;
import dev.meshkeep.ops.settings.Keys;
import dev.meshkeep.ops.settings.Settings;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** The role streams: the topology and its stores. */
final class StoreWiring {
    private StoreWiring() {}

    static CheckpointService start(Settings settings, Site site, Parts parts) throws IOException {
        if (settings.find(Keys.ADVERTISED_URL).isPresent()
                && settings.find(Keys.TOKEN).isEmpty()) {
            LoggerFactory.getLogger(StoreWiring.class)
                    .warn("Instances can read from each other only if they are given the same token");
        }
        CheckpointSettings defaults = CheckpointSettings.in(site.stateFolder());
        CheckpointService store = parts.own(CheckpointService.start(
                site.config(),
                defaults.withMaxStateBytes(Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE)))
                        .withMemoryBytes(settings.get(Keys.STORE_MEMORY))
                        .withThreads(settings.find(Keys.STORE_THREADS).orElse(defaults.threads()))
                        .withStandbys(settings.get(Keys.STORE_STANDBYS))
                        .withSkipLostInput(settings.get(Keys.SKIP_LOST_INPUT))
                        .reachableAt(site.url(), site.credentials().admin())));
        parts.await("the store", store::isReady);
        var unused = store.failure().thenAccept(parts::fail);
        parts.metrics()
                .of(store::stats)
                .gauge("store.partitions", "Partitions that are active on this instance", CheckpointStats::partitions)
                .gauge("store.entities", "Records in those partitions", CheckpointStats::entities)
                .gauge("store.lag", "Requests in the log that the topology has not fetched", CheckpointStats::lag)
                .gauge("store.memory.bytes", "Memory that the stores hold", CheckpointStats::memoryBytes)
                .counter("store.requests", "Requests judged", CheckpointStats::requests)
                .counter("store.versions", "Versions committed", CheckpointStats::versions)
                .counter("store.refusals", "Requests refused", CheckpointStats::refusals)
                .counter("store.quarantined", "Records that could not be used", CheckpointStats::quarantined);
        return store;
    }
}
