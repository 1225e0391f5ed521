package dev.meshkeep.ops.service;

import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.topology.CheckpointService;
import dev.meshkeep.ops.cli.UserError;
import dev.meshkeep.ops.settings.Keys;
import dev.meshkeep.ops.settings.Settings;
import dev.meshkeep.orchestrator.http.HttpError;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.orchestrator.state.PersistenceCard;
import dev.meshkeep.orchestrator.store.StoreRoutes;
import dev.meshkeep.schemas.MeshConfig;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which parts run under each role, and how they are joined. */
final class Wiring {
    private static final Duration CLEAR_TIMEOUT = Duration.ofSeconds(100);

    private final Settings settings;
    private final Set<String> roles;
    private final CacheWiring cache;
    private final OrchestratorWiring orchestrator;

    /** Reads and checks what the parts will need, and starts nothing. */
    Wiring(Settings settings) throws IOException {
        this.settings = settings;
        cache = new CacheWiring(settings);
        orchestrator = new OrchestratorWiring(settings);
        boolean hasDatabase = settings.find(Keys.DATABASE).isPresent();
        roles = settings.find(Keys.ROLES)
                .orElse(
                        hasDatabase
                                ? Set.of("streams", "orchestrator", "postgres")
                                : Set.of("streams", "orchestrator"));
        if (roles.contains("postgres") && !hasDatabase) {
            throw new UserError("the role postgres needs a database; pass --database");
        }
    }

    /** Adds what the parts want in {@code client.properties}. */
    MeshConfig forWorkers(MeshConfig config) {
        return cache.forWorkers(config);
    }

    void start(Site site, Parts parts) throws IOException {
        cache.start(site, parts);
        OrchestratorService mesh = roles.contains("orchestrator") ? orchestrator.start(site, parts) : null;
        CheckpointService store = roles.contains("streams") ? StoreWiring.start(settings, site, parts) : null;
        if (store != null) {
            int maxStateBytes = Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE));
            parts.serve(StoreRoutes.forPeers(store));
            parts.serve(
                    new StoreRoutes(store.reader(), store::isReady, store.requester(), maxStateBytes, clearing(mesh)));
        }
        if (mesh != null) {
            parts.cards().put("persistence", persistenceCard(store, site, parts));
        }
    }

    private static StoreRoutes.Clearing clearing(@Nullable OrchestratorService mesh) {
        return by -> {
            if (mesh == null)
                throw new HttpError(HttpStatus.CONFLICT, "a clear needs an instance with the role orchestrator");
            return mesh.clear(by, CLEAR_TIMEOUT);
        };
    }

    private PersistenceCard persistenceCard(@Nullable CheckpointService store, Site site, Parts parts) {
        String mode = settings.find(Keys.BOOTSTRAP_SERVERS).isPresent() ? "cluster" : "embedded";
        int partitions = site.topics().partitions();
        if (store != null)
            return new PersistenceCard(mode, store.reader().backend(), partitions, store.reader()::count, store::stats);
        Requester requester = parts.own(Requester.open(site.config()));
        return new PersistenceCard(
                mode,
                "rocksdb",
                partitions,
                () -> {
                    requester.barrier().join();
                    return null;
                },
                () -> null);
    }
}
