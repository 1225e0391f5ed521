package dev.meshkeep.server.state;

import dev.meshkeep.orchestrator.mesh.MeshView;
import dev.meshkeep.orchestrator.mesh.MeshView.ContainerRow;
import dev.meshkeep.orchestrator.mesh.MeshView.ScopeRow;
import dev.meshkeep.orchestrator.mesh.Orchestrator;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code /api/map}: one scope's containers in columns, for a page that asks twice a second. Their ids and boxes are sent
 * only when the caller's {@code layout} is out of date.
 */
public final class MapRoutes implements Routes {
    private record Sheet(
            String scope, List<ContainerRow> rows, @Nullable ContainerRow selected) {}

    private final OrchestratorService service;

    public MapRoutes(OrchestratorService service) {
        this.service = service;
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/map", Role.READ, StateRoutes.answering(this::map));
        router.get("/api/map/find", Role.READ, StateRoutes.answering(this::find));
    }

    private void find(Context request) {
        String text = Limits.checkKey("text", Objects.requireNonNullElse(request.queryParam("text"), ""));
        String scope = Objects.requireNonNullElse(request.queryParam("scope"), "");
        request.json(
                Collections.singletonMap("container", service.read(mesh -> mesh.find(text, scope, System.nanoTime()))));
    }

    private void map(Context request) {
        Sheet sheet = service.read(mesh -> sheet(mesh, request.queryParam("scope"), request.queryParam("container")));
        List<ContainerRow> rows = sheet.rows;
        String layout = layoutOf(sheet);
        Map<String, Integer> workers = new LinkedHashMap<>();
        Function<String, Integer> numberOf = worker -> workers.computeIfAbsent(worker, first -> workers.size());

        Map<String, @Nullable Object> answer = new LinkedHashMap<>();
        answer.put("scope", sheet.scope);
        answer.put("layout", layout);
        answer.put("selected", sheet.selected);
        if (!layout.equals(request.queryParam("layout"))) {
            answer.put("ids", rows.stream().map(ContainerRow::id).toList());
            answer.put("parts", rows.stream().map(ContainerRow::part).toList());
            answer.put(
                    "boxes",
                    rows.stream()
                            .flatMap(row -> Stream.concat(row.center().stream(), row.size().stream()))
                            .toList());
        }
        answer.put(
                "worker", rows.stream().map(ContainerRow::worker).map(numberOf).toList());
        answer.put("from", rows.stream().map(ContainerRow::from).map(numberOf).toList());
        answer.put("workers", workers.keySet());
        answer.put(
                "state",
                rows.stream()
                        .map(row -> MeshView.CONTAINER_STATES.indexOf(row.state()))
                        .toList());
        answer.put("states", MeshView.CONTAINER_STATES);
        answer.put("load", rows.stream().map(ContainerRow::utilization).toList());
        answer.put("entities", rows.stream().map(ContainerRow::entities).toList());
        request.json(answer);
    }

    /** The scope is the selected container's, or else the one asked for, or else the largest. */
    private static Sheet sheet(Orchestrator mesh, @Nullable String asked, @Nullable String container) {
        long nowNanos = System.nanoTime();
        ContainerRow selected = container == null ? null : mesh.container(container, nowNanos);
        String scope = selected != null
                ? selected.scope()
                : Objects.requireNonNullElseGet(
                        asked,
                        () -> mesh.view(any -> false, nowNanos).scopes().stream()
                                .max(Comparator.comparingInt(ScopeRow::containers))
                                .map(ScopeRow::scope)
                                .orElse(""));
        return new Sheet(scope, mesh.containers(scope, nowNanos), selected);
    }

    private static String layoutOf(Sheet sheet) {
        long hash = sheet.scope.hashCode();
        for (ContainerRow row : sheet.rows) {
            hash = (hash + Objects.hash(row.id(), row.part(), row.center(), row.size())) * 0x9E3779B97F4A7C15L + 1;
        }
        return Long.toHexString(hash) + "-" + sheet.rows.size();
    }
}
