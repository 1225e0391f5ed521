package dev.meshkeep.server.state;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.orchestrator.mesh.MeshView;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.orchestrator.service.MeshEvent;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.orchestrator.world.SnapshotWriter;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code /api/state}, the timeline, the autoscaler's verdict and the planner's snapshot. */
public final class StateRoutes implements Routes {
    private static final int MAX_EVENTS = 200;

    private final OrchestratorService service;
    private final Map<String, Supplier<?>> sections;
    private final RecentActions actions;

    /**
     * Serves what an orchestrator knows.
     *
     * @param sections further members of the state, such as {@code persistence}; they must not block
     */
    public StateRoutes(OrchestratorService service, Map<String, Supplier<?>> sections, RecentActions actions) {
        this.service = service;
        this.sections = sections;
        this.actions = actions;
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/state", Role.READ, answering(this::state));
        router.get("/api/events", Role.READ, answering(this::events));
        router.get("/api/scale", Role.READ, answering(this::scale));
        router.get("/api/planner/snapshot", Role.READ, answering(request -> {
            Snapshot snapshot = service.read(orchestrator -> orchestrator.snapshot(System.nanoTime()));
            SnapshotWriter.write(
                    snapshot, request.contentType("application/json").outputStream());
        }));
    }

    /** Turns the orchestrator's failures into statuses. */
    static Handler answering(Handler handler) {
        return request -> {
            try {
                handler.handle(request.header("Cache-Control", "no-store"));
            } catch (UnavailableException e) {
                throw HttpError.unavailable(String.valueOf(e.getMessage()));
            } catch (IllegalArgumentException e) {
                throw HttpError.badRequest(String.valueOf(e.getMessage()));
            }
        };
    }

    private void state(Context request) {
        String only = request.queryParam("scope");
        String containers = request.queryParam("containers");
        if (containers != null && !containers.equals("none")) throw HttpError.badRequest("containers can only be none");
        MeshView view = service.read(orchestrator -> orchestrator.view(
                scope -> containers == null && (only == null || only.equals(scope)), System.nanoTime()));
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("at", System.currentTimeMillis());
        state.put("mesh", service.mesh());
        boolean connected = service.isConnected();
        Map<String, Object> cards = new LinkedHashMap<>();
        sections.forEach((name, section) -> cards.put(name, section.get()));
        state.put("health", Health.of(connected, view, cards.values()));
        state.put("connected", connected);
        state.put(
                "orchestrator",
                new Instance(
                        service.instance(), service.leader(), service.isLeading(), view.clearing(), view.nonsense()));
        state.put("workers", view.workers());
        state.put("containers", view.containers());
        state.put("containerStates", view.containerStates());
        state.put("totals", view.totals());
        state.put("scopes", view.scopes());
        state.put("assignment", view.assignment());
        state.put("cohesion", view.cohesion());
        state.put("parked", view.parked());
        state.put("scale", ScaleVerdict.of(view));
        state.putAll(cards);
        request.json(state);
    }

    record Instance(String instance, String leader, boolean leading, boolean clearing, long nonsense) {}

    /** An autoscaler that gets no answer keeps its size, which is right while the figure is stale. */
    private void scale(Context request) {
        if (!service.isConnected()) throw new UnavailableException("no orchestrator leads");
        request.json(
                service.read(orchestrator -> ScaleVerdict.of(orchestrator.view(scope -> false, System.nanoTime()))));
    }

    /** Orders come from the topic, for every instance; other admin actions from this instance's audit trail. */
    private void events(Context request) {
        request.json(Map.of(
                "events",
                Stream.concat(service.events().stream(), actions.events().stream())
                        .sorted(Comparator.comparingLong(MeshEvent::at).reversed())
                        .limit(MAX_EVENTS)
                        .toList()));
    }
}
