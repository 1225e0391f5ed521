package dev.meshkeep.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.store.QueryRoutes;
import dev.meshkeep.server.store.StoreRoutes;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** The tools' reads of single entities, and of how the stores stand. */
record Browsing(Toolbox tools) {
    private static final int MAX_AUDIT_ENTRIES = 10_000;
    private static final int MAX_COUNTED = 10_000;

    void status(Context request) {
        ObjectNode body = RecordJson.MAPPER
                .createObjectNode()
                .put("mesh", tools.config().topics().mesh())
                .put("maxStateBytes", tools.maxStateBytes())
                .put("quarantined", tools.quarantined().now())
                .putPOJO(
                        "postgres",
                        tools.postgres()
                                .map(postgres -> postgres.watch().last())
                                .orElse(null));
        ArrayNode snapshots = body.putArray("snapshots");
        tools.snapshots().folder().list().forEach(snapshot -> snapshots.add(BulkRoutes.describe(snapshot)));
        request.json(body);
    }

    /** Meshes often share a name, and this tells them apart. */
    void world(Context request) {
        try (LogReader log = new LogReader(tools.config())) {
            request.json(Map.of("id", log.idOf(tools.config().topics().entities())));
        }
    }

    void entities(Context request) {
        int limit = Inputs.limit(request, 100, EntityViews.MAX_LISTED);
        if (QueryRoutes.isQuery(request)) {
            Matches matches = tools.queries().find(QueryRoutes.queryOf(request));
            List<ObjectNode> found = matches.found().stream()
                    .map(match -> new StoredEntity(match.key(), match.record()))
                    .map(views()::of)
                    .toList();
            request.json(Map.of(
                    "entities",
                    found,
                    "after",
                    matches.cursor(),
                    "unreadable",
                    matches.unreadable(),
                    "notUpgraded",
                    matches.notUpgraded()));
            return;
        }
        String after = Objects.requireNonNullElse(request.queryParam("after"), "");
        ScanPage page = tools.reader().scan(StoreRoutes.filterOf(request), after, limit);
        request.json(
                Map.of("entities", page.entities().stream().map(views()::of).toList(), "after", page.next()));
    }

    void entity(Context request) {
        String key = Inputs.key(request, "key");
        Optional<StoredEntity> stored = tools.reader().get(key);
        ObjectNode waiting = new MessageLists(tools).waitingFor(key, "");
        String mail =
                waiting.path("messages").isEmpty() ? "" : "; `meshkeep messages list --to` shows the messages for it";
        StoredEntity entity =
                stored.orElseThrow(() -> new HttpError(HttpStatus.NOT_FOUND, "there is no entity " + key + mail));
        ObjectNode view = views().withShapes(entity);
        view.put("moreMessages", !waiting.path("after").asText().isEmpty()).set("messages", waiting.path("messages"));
        ArrayNode cargo = view.putArray("cargo");
        AtomicLong riders = new AtomicLong();
        tools.reader().stale().forEach(Filter.ALL.carriedBy(key), rider -> {
            if (riders.incrementAndGet() <= EntityViews.MAX_LISTED) cargo.add(EntityViews.withoutState(rider));
        });
        request.json(view.put("cargoCount", riders.get()));
    }

    void types(Context request) {
        request.json(
                Map.of("types", TypeViews.of(tools.declaredSchemas().refreshed().catalog())));
    }

    /** How many entities a listing has. The store keeps the counts of places; any other takes a search, which has an end. */
    void count(Context request) {
        Set<String> filters = request.queryParamMap().keySet();
        if (Set.of("scope").containsAll(filters)) {
            String scope = request.queryParam("scope");
            request.json(Map.of(
                    "count",
                    scope == null ? tools.reader().count() : tools.reader().count(scope, ""),
                    "exact",
                    true));
            return;
        }
        EntityQuery asked = QueryRoutes.queryOf(request);
        Matches matches = tools.queries()
                .find(new EntityQuery(
                        asked.type(), asked.search(), asked.where(), List.of(), List.of(), MAX_COUNTED, ""));
        request.json(Map.of("count", matches.found().size(), "exact", !matches.isCut()));
    }

    void audit(Context request) {
        List<String> lines = tools.audit().apply(Inputs.limit(request, 100, MAX_AUDIT_ENTRIES));
        request.contentType(ContentType.APPLICATION_JSON)
                .result(("{\"entries\":[" + String.join(",", lines) + "]}").getBytes(UTF_8));
    }

    private EntityViews views() {
        return new EntityViews(tools.declaredSchemas().refreshed()::stateOf);
    }
}
