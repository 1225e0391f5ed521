package dev.meshkeep.ops.service;

import dev.meshkeep.checkpoint.topology.CheckpointService;
import dev.meshkeep.checkpoint.topology.CheckpointSettings;
import dev.meshkeep.checkpoint.topology.CheckpointStats;
import dev.meshkeep.checkpoint.topology.RemoteStore;
import dev.meshkeep.checkpoint.topology.StoreDirectory;
import dev.meshkeep.ops.settings.Keys;
import dev.meshkeep.ops.settings.Settings;
import dev.meshkeep.orchestrator.store.StoreRoutes;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** The role streams: the topology and its stores. */
final class StoreWiring {
    private StoreWiring() {}

    /** For an instance without the role, which reads from those that have it. */
    static StoreAccess reach(Site site, Parts parts) {
        RemoteStore store =
                parts.own(new RemoteStore(site.config(), site.credentials().admin()));
        return new StoreAccess(store.reader(), store.requester(), () -> true, () -> null);
    }

    static StoreAccess start(Settings settings, Site site, Parts parts) throws IOException {
        if (settings.find(Keys.BOOTSTRAP_SERVERS).isPresent()
                && settings.find(Keys.TOKEN).isEmpty()) {
            LoggerFactory.getLogger(StoreWiring.class)
                    .warn(
                            "Before you start a second instance, set MESHKEEP_TOKEN: instances read from each other with it");
        }
        CheckpointSettings chosen = new CheckpointSettings(
                site.stateFolder(),
                Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE)),
                settings.get(Keys.STORE_MEMORY),
                settings.find(Keys.STORE_THREADS)
                        .orElse(CheckpointSettings.in(site.stateFolder()).threads()),
                settings.get(Keys.STORE_STANDBYS),
                site.url(),
                site.credentials().admin(),
                settings.get(Keys.SKIP_LOST_INPUT),
                settings.get(Keys.STORE_ALWAYS_WHOLE));
        CheckpointService store = parts.own(CheckpointService.start(site.config(), chosen));
        StoreDirectory.announce(site.config(), chosen);
        parts.serve(StoreRoutes.forPeers(store));
        parts.await("the store", store::isReady);
        var unused = store.failure().thenAccept(parts::fail);
        parts.metrics()
                .of(store::stats)
                .gauge("store.partitions", "Partitions that are active on this instance", CheckpointStats::partitions)
                .gauge("store.entities", "Records in those partitions", CheckpointStats::entities)
                .gauge("store.lag", "Requests in the log that have no committed verdict", CheckpointStats::lag)
                .gauge("store.memory.bytes", "Memory that the stores hold", CheckpointStats::memoryBytes)
                .counter("store.requests", "Requests judged", CheckpointStats::requests)
                .counter("store.versions", "Versions committed", CheckpointStats::versions)
                .counter("store.restored", "Changelog records replayed into the stores", CheckpointStats::restored)
                .counter("store.refusals", "Requests refused", CheckpointStats::refusals)
                .counter("store.quarantined", "Records that could not be used", CheckpointStats::quarantined);
        return new StoreAccess(store.reader(), store.requester(), store::isReady, store::stats);
    }
}
