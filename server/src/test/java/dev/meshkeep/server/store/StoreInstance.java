package dev.meshkeep.server.store;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.checkpoint.service.StoreSettings;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.HttpServer;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Tokens;
import dev.meshkeep.state.SchemaCatalog;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** A store and its HTTP server, on the shared broker. */
final class StoreInstance implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    final StoreService storeService;
    final HttpServer server;
    final List<AuditEntry> audited = new CopyOnWriteArrayList<>();

    StoreInstance(MeshConfig config, Path folder) {
        int port = Loopback.freePort();
        URI url = URI.create("http://127.0.0.1:" + port);
        storeService = StoreService.start(
                config,
                new StoreSettings(
                        folder,
                        Limits.DEFAULT_MAX_STATE_BYTES,
                        StoreSettings.DEFAULT_MEMORY_BYTES,
                        1,
                        1,
                        url,
                        "reader",
                        false,
                        false));
        Requester requester = storeService.requester();
        server = HttpServer.builder(new Tokens(Map.of(
                        Role.READ,
                        List.of("reader"),
                        Role.WORKER,
                        List.of("old", "new"),
                        Role.ADMIN,
                        List.of("admin"))))
                .listen(Loopback.HOST, port)
                .audit(audited::add)
                .routes(StoreRoutes.forPeers(storeService))
                .routes(new QueryRoutes(storeService.reader(), () -> new FieldCatalog(new SchemaCatalog())))
                .routes(new StoreRoutes(
                        storeService.reader(),
                        storeService::isReady,
                        requester,
                        Limits.DEFAULT_MAX_STATE_BYTES,
                        SchemaCatalog::new,
                        by -> requester.clear(by).join()))
                .start();
    }

    static MeshConfig newMesh(int partitions) {
        MeshConfig config = MeshConfig.of(EmbeddedBroker.shared().clientProperties())
                .with(MeshConfig.NAME, "m" + UUID.randomUUID());
        Provisioning.ensure(config, TopicOptions.withPartitions(partitions));
        return config;
    }

    StoreInstance awaitPartitions(int count) {
        await().atMost(PATIENCE)
                .until(() -> storeService.isReady() && storeService.stats().partitions() == count);
        return this;
    }

    StoreClient client() {
        return StoreClient.of(server.url(), "new");
    }

    @Override
    public void close() {
        storeService.close();
        server.close();
    }
}
