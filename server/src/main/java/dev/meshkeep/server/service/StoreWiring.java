package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.service.RemoteStore;
import dev.meshkeep.checkpoint.service.StoreDirectory;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.checkpoint.service.StoreStats;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.server.store.StoreRoutes;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** The role streams: the store and its partitions. */
final class StoreWiring {
    private StoreWiring() {}

    /** For an instance without the role, which reads from those that have it. */
    static StoreAccess reach(ServiceContext context, Parts parts) {
        RemoteStore store = parts.own(
                new RemoteStore(context.config(), context.credentials().admin()));
        return new StoreAccess(store.reader(), store.requester(), () -> true, () -> null);
    }

    static StoreAccess start(Settings settings, ServiceContext context, Parts parts) throws IOException {
        if (settings.find(Keys.BOOTSTRAP_SERVERS).isPresent()
                && settings.find(Keys.TOKEN).isEmpty()) {
            LoggerFactory.getLogger(StoreWiring.class)
                    .warn(
                            "Before you start a second instance, set MESHKEEP_TOKEN: instances read from each other with it");
        }
        StoreSettings chosen = new StoreSettings(
                context.stateFolder(),
                Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE)),
                settings.get(Keys.STORE_MEMORY),
                settings.find(Keys.STORE_THREADS)
                        .orElse(StoreSettings.in(context.stateFolder()).threads()),
                settings.get(Keys.STORE_STANDBYS),
                context.url(),
                context.credentials().admin(),
                settings.get(Keys.SKIP_LOST_INPUT),
                settings.get(Keys.STORE_ALWAYS_WHOLE));
        StoreService store = parts.own(StoreService.start(context.config(), chosen));
        StoreDirectory.announce(context.config(), chosen);
        parts.serve(StoreRoutes.forPeers(store));
        parts.await("the store", store::isReady);
        var unused = store.failure().thenAccept(parts::fail);
        parts.metrics()
                .of(store::stats)
                .gauge("store.partitions", "Partitions that are active on this instance", StoreStats::partitions)
                .gauge("store.entities", "Records in those partitions", StoreStats::entities)
                .gauge("store.lag", "Records of requests that the store has not committed", StoreStats::lag)
                .gauge("store.memory.bytes", "Memory that the stores hold", StoreStats::memoryBytes)
                .counter("store.requests", "Requests judged", StoreStats::requests)
                .counter("store.versions", "Versions committed", StoreStats::versions)
                .counter("store.restored", "Changelog records replayed into the stores", StoreStats::restored)
                .counter("store.refusals", "Requests refused", StoreStats::refusals)
                .counter("store.quarantined", "Records that could not be used", StoreStats::quarantined);
        return new StoreAccess(store.reader(), store.requester(), store::isReady, store::stats);
    }
}
