package dev.meshkeep.server.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.log.Members;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.WatchTargets;
import dev.meshkeep.client.json.Fields;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import dev.meshkeep.server.store.StoreRoutes;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** {@code /api/watch}. */
public final class WatchRoutes implements Routes {
    private static final List<String> TARGETS = List.of("containers", "carriers", "keys");

    private final Streams streams;
    private final Members members;
    private final Supplier<FieldCatalog> catalogs;
    private final Semaphore connections = new Semaphore(Streams.MAX_CONNECTIONS);

    public WatchRoutes(Streams streams, Members members, Supplier<FieldCatalog> catalogs) {
        this.streams = streams;
        this.members = members;
        this.catalogs = catalogs;
    }

    @Override
    public void addTo(Router router) {
        router.post("/api/watch", Role.READ, StoreRoutes.checked(request -> stream(request, false)));
        router.post("/api/watch/holders", Role.READ, StoreRoutes.checked(request -> stream(request, true)));
        router.post("/api/watch/update", Role.READ, StoreRoutes.checked(this::update));
    }

    private void stream(Context request, boolean holdersOnly) throws IOException {
        if (!connections.tryAcquire())
            throw new UnavailableException(
                    "this instance serves %d streams at once".formatted(Streams.MAX_CONNECTIONS));
        try {
            WatchTargets targets = targetsOf(bodyOf(request).json());
            Streams.Connection connection = streams.connect(
                    targets, holdersOnly, Objects.requireNonNullElse(request.header("Last-Event-ID"), ""));
            try {
                follow(request, connection, holdersOnly);
            } finally {
                streams.disconnect(connection);
            }
        } finally {
            connections.release();
        }
    }

    private void follow(Context request, Streams.Connection connection, boolean holdersOnly) {
        try {
            EventWriter events = new EventWriter(request.res().getOutputStream(), holdersOnly, members, catalogs);
            // The last keeps nginx from holding events back.
            request.contentType("text/event-stream")
                    .header("Cache-Control", "no-store")
                    .header("X-Accel-Buffering", "no");
            events.follow(connection);
        } catch (IOException readerHasGone) {
            // It may resume.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            if (!request.res().isCommitted()) throw e;
            LoggerFactory.getLogger(WatchRoutes.class).warn("A stream broke off: {}", Failures.describe(e));
        }
    }

    private void update(Context request) throws IOException {
        Fields body = only(bodyOf(request).json(), List.of("connection", "add", "remove"));
        long updates = streams.update(
                body.text("connection"),
                targetsOf(body.json().path("add")),
                targetsOf(body.json().path("remove")));
        request.json(Map.of("ok", true, "updates", updates));
    }

    private static Fields bodyOf(Context request) throws IOException {
        if (!request.queryParamMap().isEmpty())
            throw new IllegalArgumentException("a watch takes a body, and no parameters");
        return StoreRoutes.bodyOf(request);
    }

    private static WatchTargets targetsOf(JsonNode json) {
        Fields in = only(json, TARGETS);
        Function<String, Set<String>> names = field -> new HashSet<>(in.texts(field, WatchTargets.MAX));
        return new WatchTargets(names.apply("containers"), names.apply("carriers"), names.apply("keys"));
    }

    /** A misspelt field would give a stream that stays empty. */
    private static Fields only(JsonNode json, List<String> known) {
        if (!json.isObject() && !json.isMissingNode())
            throw new IllegalArgumentException("expected an object with " + known);
        return new Fields(json).only(known);
    }
}
