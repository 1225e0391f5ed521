package dev.meshkeep.orchestrator.store;

import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.topology.CheckpointService;
import dev.meshkeep.checkpoint.topology.CheckpointSettings;
import dev.meshkeep.embedded.EmbeddedBroker;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.orchestrator.http.AuditEntry;
import dev.meshkeep.orchestrator.http.HttpServer;
import dev.meshkeep.orchestrator.http.Role;
import dev.meshkeep.orchestrator.http.Tokens;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.Provisioning;
import dev.meshkeep.schemas.topics.TopicOptions;
import dev.meshkeep.state.SchemaCatalog;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** A topology and its HTTP server, on the shared broker. */
final class StoreInstance implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    final CheckpointService topology;
    final HttpServer server;
    final List<AuditEntry> audited = new CopyOnWriteArrayList<>();

    StoreInstance(MeshConfig config, Path folder) {
        int port = Loopback.freePort();
        URI url = URI.create("http://127.0.0.1:" + port);
        topology = CheckpointService.start(
                config,
                new CheckpointSettings(
                        folder,
                        Limits.DEFAULT_MAX_STATE_BYTES,
                        CheckpointSettings.DEFAULT_MEMORY_BYTES,
                        1,
                        1,
                        url,
                        "reader",
                        false,
                        false));
        Requester requester = topology.requester();
        server = HttpServer.builder(new Tokens(Map.of(
                        Role.READ,
                        List.of("reader"),
                        Role.WORKER,
                        List.of("old", "new"),
                        Role.ADMIN,
                        List.of("admin"))))
                .listen(Loopback.HOST, port)
                .audit(audited::add)
                .routes(StoreRoutes.forPeers(topology))
                .routes(new StoreRoutes(
                        topology.reader(),
                        topology::isReady,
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
                .until(() -> topology.isReady() && topology.stats().partitions() == count);
        return this;
    }

    StoreClient client() {
        return StoreClient.of(server.url(), "new");
    }

    @Override
    public void close() {
        topology.close();
        server.close();
    }
}
