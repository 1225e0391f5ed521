package dev.meshkeep.server.service;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.server.state.GatewayRoutes;
import dev.meshkeep.server.state.PersistenceCard;
import dev.meshkeep.server.state.SetAsideCard;
import dev.meshkeep.server.store.StoreRoutes;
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
    private final ToolsWiring tools;

    /** Reads and checks what the parts will need, and starts nothing. */
    Wiring(Settings settings) throws IOException {
        this.settings = settings;
        cache = new CacheWiring(settings);
        orchestrator = new OrchestratorWiring(settings);
        tools = new ToolsWiring(settings);
        boolean hasDatabase = settings.find(Keys.DATABASE).isPresent();
        roles = settings.find(Keys.ROLES)
                .orElse(
                        hasDatabase
                                ? Set.of("streams", "orchestrator", "postgres")
                                : Set.of("streams", "orchestrator"));
        if (roles.contains("postgres") && !hasDatabase) {
            throw new UserError("the role postgres needs a database; pass --database");
        }
        if (!roles.contains("streams") && settings.find(Keys.TOKEN).isEmpty()) {
            throw new UserError(
                    "without the role streams, this instance reads from others; give all the same MESHKEEP_TOKEN");
        }
    }

    /** Adds what the parts want in {@code client.properties}. */
    MeshConfig forWorkers(MeshConfig config) {
        return cache.forWorkers(config);
    }

    void start(ServiceContext context, Parts parts) throws IOException {
        cache.start(context, parts);
        OrchestratorService mesh = roles.contains("orchestrator") ? orchestrator.start(context, parts) : null;
        StoreAccess store = roles.contains("streams")
                ? StoreWiring.start(settings, context, parts)
                : StoreWiring.reach(context, parts);
        WorldReader reader = tools.start(context, parts, store, roles.contains("postgres"), clearing(mesh));
        if (settings.get(Keys.RESET_PERSISTENCE)) {
            ResetOnce.start(context.config(), mesh, clearing(mesh), parts);
        } else if (!hasCluster()) {
            ResetOnce.allowAgain(context.config());
        }
        if (mesh != null) {
            parts.serve(new GatewayRoutes(mesh, store.reader()));
            parts.cards().put("persistence", persistenceCard(store, reader, context));
            SetAsideCard setAside = new SetAsideCard(mesh, store.reader());
            parts.own(new PeriodicTasks()).every(SetAsideCard.LOOK_EVERY, "list what is set aside", setAside::look);
            parts.cards().put("setAside", setAside);
        }
    }

    private static StoreRoutes.Clearing clearing(@Nullable OrchestratorService mesh) {
        return by -> {
            if (mesh == null)
                throw new HttpError(HttpStatus.CONFLICT, "a clear needs an instance with the role orchestrator");
            return mesh.clear(by, CLEAR_TIMEOUT);
        };
    }

    private PersistenceCard persistenceCard(StoreAccess store, WorldReader reader, ServiceContext context) {
        String mode = hasCluster() ? "cluster" : "embedded";
        return new PersistenceCard(mode, reader.backend(), context.topics().partitions(), reader::count, store.stats());
    }

    private boolean hasCluster() {
        return settings.meshConfig().settings().containsKey("bootstrap.servers");
    }
}
