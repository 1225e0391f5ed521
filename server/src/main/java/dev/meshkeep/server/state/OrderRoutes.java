package dev.meshkeep.server.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.orchestrator.mesh.Order;
import dev.meshkeep.orchestrator.service.OrchestratorService;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.DrainOrder;
import dev.meshkeep.schemas.event.PinOrder;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hints, pins, cordons, drains and the release of parked containers. A standby takes them as the leader does. */
public final class OrderRoutes implements Routes {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final OrchestratorService service;

    public OrderRoutes(OrchestratorService service) {
        this.service = service;
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/orders/obstacle", Role.READ, StateRoutes.answering(this::obstacle));
        add(router, "/api/containers/hint", List.of("containerId", "hint"), this::hint);
        add(router, "/api/containers/pin", List.of("containerId", "workerId"), this::pin);
        add(router, "/api/containers/unpark", List.of("containerId"), this::unpark);
        add(router, "/api/workers/cordon", List.of("workerId"), body -> Order.cordon(liveWorker(body), true));
        add(
                router,
                "/api/workers/uncordon",
                List.of("workerId"),
                body -> Order.cordon(required(body, "workerId"), false));
        add(router, "/api/workers/drain", List.of("workerId"), body -> Order.drain(liveWorker(body), true));
        add(
                router,
                "/api/workers/undrain",
                List.of("workerId"),
                body -> Order.drain(required(body, "workerId"), false));
    }

    private void add(Router router, String path, List<String> fields, Function<JsonNode, Order> reader) {
        router.post(path, Role.ADMIN, StateRoutes.answering(request -> {
            JsonNode body = parse(request, fields);
            Order order = reader.apply(body);
            AuditEntry.describe(request, body.toString());
            service.order(order, Caller.of(request).name());
            String waitsFor = waitsFor(order);
            request.json(waitsFor.isEmpty() ? Map.of("ok", true) : Map.of("ok", true, "waitsFor", waitsFor));
        }));
    }

    /** What a drain of the worker would wait for or, with a container, a pin to that worker. */
    private void obstacle(Context request) {
        String worker = request.queryParam("workerId");
        String container = request.queryParam("containerId");
        if (worker == null) throw HttpError.badRequest("workerId is missing");
        request.json(Map.of(
                "waitsFor", waitsFor(container == null ? Order.drain(worker, true) : Order.pin(container, worker))));
    }

    private String waitsFor(Order order) {
        if (order.body() instanceof DrainOrder drain)
            return service.read(mesh -> mesh.drainWaitsFor(drain.getWorker(), System.nanoTime()));
        if (order.body() instanceof PinOrder pin)
            return service.read(mesh -> mesh.pinWaitsFor(pin.getContainer(), pin.getWorker(), System.nanoTime()));
        return "";
    }

    private Order hint(JsonNode body) {
        String hint = optional(body, "hint");
        return Order.hint(container(body, hint != null), hint);
    }

    private Order pin(JsonNode body) {
        String worker = optional(body, "workerId");
        boolean pins = worker != null && !worker.isEmpty();
        return Order.pin(container(body, pins), pins ? liveWorker(body) : null);
    }

    private Order unpark(JsonNode body) {
        String id = container(body, false);
        if (!service.read(orchestrator -> orchestrator.isParked(id)))
            throw new HttpError(HttpStatus.NOT_FOUND, "no container %s is parked".formatted(id));
        return Order.unpark(id);
    }

    /** An order can be lifted from a container that has since retired. */
    private String container(JsonNode body, boolean mustExist) {
        String id = Limits.checkKey("container id", required(body, "containerId"));
        if (mustExist && !service.read(orchestrator -> orchestrator.hasContainer(id)))
            throw new HttpError(HttpStatus.NOT_FOUND, "there is no container " + id);
        return id;
    }

    private String liveWorker(JsonNode body) {
        String id = Limits.checkKey("worker id", required(body, "workerId"));
        if (!service.read(orchestrator -> orchestrator.hasWorker(id)))
            throw new HttpError(HttpStatus.NOT_FOUND, "there is no live worker " + id);
        return id;
    }

    /** A misspelt field is refused, since a missing one would lift the order. */
    private static JsonNode parse(Context request, List<String> fields) throws IOException {
        try {
            JsonNode body = JSON.readTree(request.bodyAsBytes());
            if (!body.isObject())
                throw HttpError.badRequest("the body must be a JSON object with " + String.join(" and ", fields));
            body.fieldNames().forEachRemaining(name -> {
                if (!fields.contains(name))
                    throw HttpError.badRequest(
                            "unknown field %.64s; expected %s".formatted(name, String.join(" and ", fields)));
            });
            return body;
        } catch (JsonProcessingException e) {
            throw HttpError.badRequest("the body is not JSON: " + e.getOriginalMessage());
        }
    }

    private static String required(JsonNode body, String field) {
        String text = optional(body, field);
        if (text == null) throw HttpError.badRequest(field + " is missing");
        return text;
    }

    private static @Nullable String optional(JsonNode body, String field) {
        if (!body.hasNonNull(field)) return null;
        if (!body.get(field).isTextual()) throw HttpError.badRequest(field + " must be a string");
        return body.get(field).textValue();
    }
}
