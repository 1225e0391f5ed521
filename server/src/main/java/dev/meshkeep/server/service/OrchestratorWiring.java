package dev.meshkeep.server.service;

import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.orchestrator.mesh.OrchestratorSettings;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import dev.meshkeep.orchestrator.service.Identity;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.orchestrator.world.WorldFile;
import dev.meshkeep.server.dashboard.DashboardFiles;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.server.state.LifelineRoute;
import dev.meshkeep.server.state.MapRoutes;
import dev.meshkeep.server.state.OrderRoutes;
import dev.meshkeep.server.state.StateRoutes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The role orchestrator: liveness and leases, the mesh's state and operators' orders. */
final class OrchestratorWiring {
    private final Settings settings;
    private final List<ContainerState> world;

    OrchestratorWiring(Settings settings) throws IOException {
        this.settings = settings;
        Optional<Path> file = settings.find(Keys.WORLD);
        world = file.isPresent() ? WorldFile.read(file.get()) : List.of();
        if (settings.get(Keys.MIN_WORKERS) > settings.get(Keys.MAX_WORKERS)) {
            throw new UserError("scale.min-workers is above scale.max-workers");
        }
    }

    OrchestratorService start(ServiceContext context, Parts parts) throws IOException {
        OrchestratorSettings rules = new OrchestratorSettings(
                context.topics().partitions(),
                Math.toIntExact(settings.get(Keys.MAX_STATE_SIZE)),
                settings.get(Keys.WORKER_TIMEOUT),
                settings.get(Keys.DRAIN_TIMEOUT),
                settings.get(Keys.IDLE_TIMEOUT),
                settings.get(Keys.MIN_WORKERS),
                settings.get(Keys.MAX_WORKERS),
                settings.get(Keys.SCALE_PATIENCE),
                PlannerSettings.DEFAULTS.withBudget(
                        settings.get(Keys.MAX_MOVES), settings.get(Keys.MAX_MOVES_PER_WORKER)));
        Identity identity = new Identity(instanceName(context), LifelineRoute.urlAt(context.url()), Secrets.generate());
        OrchestratorService service = parts.own(OrchestratorService.start(context.config(), rules, world, identity));
        LifelineRoute lifelines = new LifelineRoute(service, identity.lifelineKey());
        parts.serve(lifelines);
        parts.metrics()
                .of(lifelines::count)
                .gauge("lifelines", "The workers that have a lifeline to this instance", count -> count);
        parts.await("an orchestrator to lead", service::isConnected);
        var unused = service.failure().thenAccept(parts::fail);
        parts.serve(new StateRoutes(service, parts.cards(), parts.actions()));
        parts.serve(new MapRoutes(service));
        parts.serve(new OrderRoutes(service));
        parts.serve(new DashboardFiles());
        MeshMetrics.add(parts.metrics(), service);
        return service;
    }

    /** It goes with the data folder, so that a process that was killed takes its seat again without a timeout. */
    private static String instanceName(ServiceContext context) throws IOException {
        String random = context.folder().secret(context.folder().paths().root().resolve("instance"));
        return "%s-%06x".formatted(context.url().getHost(), random.hashCode() >>> 8);
    }
}
