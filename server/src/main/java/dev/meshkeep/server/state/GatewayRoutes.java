package dev.meshkeep.server.state;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.Route;
import dev.meshkeep.client.Route.Reason;
import dev.meshkeep.orchestrator.mesh.Routing;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** {@code /api/route}: the worker to which a gateway should send a player. */
public final class GatewayRoutes implements Routes {
    private static final Set<String> PARAMETERS = Set.of("key", "container");

    /** Carriers nest to any depth, and each costs a read. */
    private static final int MAX_CARRIERS = 64;

    private final OrchestratorService service;
    private final WorldReader world;

    public GatewayRoutes(OrchestratorService service, WorldReader world) {
        this.service = service;
        this.world = world;
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/route", Role.READ, StateRoutes.answering(request -> {
            String key = request.queryParam("key");
            if (key == null || !PARAMETERS.containsAll(request.queryParamMap().keySet()))
                throw HttpError.badRequest("a route takes the parameter key, and perhaps container");
            request.json(route(
                    Limits.checkKey("key", key), Objects.requireNonNullElse(request.queryParam("container"), "")));
        }));
    }

    private Route route(String key, String spawnContainer) {
        Optional<EntityRecord> own = world.get(key).map(StoredEntity::record);
        String container = "";
        Optional<EntityRecord> next = own;
        for (int depth = 0; next.isPresent() && depth <= MAX_CARRIERS; depth++) {
            long holder = next.get().getHolder();
            Optional<Route> held =
                    ask(routing -> routing.incarnation(holder), depth == 0 ? Reason.HOLDER : Reason.CARRIER);
            if (held.isPresent()) return held.get();
            Location at = next.get().getEntity().getLocation();
            container = at.getContainer();
            next = at.getCarrier().isEmpty()
                    ? Optional.empty()
                    : world.stale().get(at.getCarrier()).map(StoredEntity::record);
        }
        String place = container.isEmpty() ? spawnContainer : container;
        String type = own.map(record -> record.getEntity().getTypeName()).orElse("");
        return ask(routing -> routing.ownerOf(place), Reason.CONTAINER)
                .or(() -> ask(routing -> routing.leastLoaded(type, System.nanoTime()), Reason.LEAST_LOADED))
                .orElseThrow(() -> new UnavailableException("no worker can take a login now"));
    }

    private Optional<Route> ask(Function<Routing, Optional<Routing.Target>> question, Reason reason) {
        return service.read(orchestrator -> question.apply(orchestrator.routing()))
                .map(target -> new Route(target.workerId(), target.address(), reason));
    }
}
