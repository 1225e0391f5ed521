package dev.meshkeep.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.versions.History;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.schemas.Limits;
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
import org.jspecify.annotations.Nullable;

/** The tools' reads of single entities, and of how the stores stand. */
record Browsing(Toolbox tools) {
    private static final int MAX_AUDIT_ENTRIES = 10_000;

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

    void entities(Context request) {
        int limit = Inputs.limit(request, 100, EntityViews.MAX_LISTED);
        if (QueryRoutes.isQuery(request)) {
            Matches matches = tools.queries().find(QueryRoutes.queryOf(request));
            List<ObjectNode> found = matches.found().stream()
                    .map(match -> new StoredEntity(match.key(), match.record()))
                    .map(views()::of)
                    .toList();
            request.json(Map.of("entities", found, "after", matches.cursor(), "unreadable", matches.unreadable()));
            return;
        }
        String after = Objects.requireNonNullElse(request.queryParam("after"), "");
        ScanPage page = tools.reader().scan(StoreRoutes.filterOf(request), after, limit);
        request.json(
                Map.of("entities", page.entities().stream().map(views()::of).toList(), "after", page.next()));
    }

    void entity(Context request) {
        String key = keyOf(request);
        Optional<StoredEntity> stored = tools.reader().get(key);
        ObjectNode waiting = new MessageLists(tools).waitingFor(key, "");
        String mail =
                waiting.path("messages").isEmpty() ? "" : "; `meshkeep messages list --to` shows the messages for it";
        ObjectNode view = views().of(stored.orElseThrow(
                () -> new HttpError(HttpStatus.NOT_FOUND, "there is no entity " + key + mail)));
        view.put("moreMessages", !waiting.path("after").asText().isEmpty()).set("messages", waiting.path("messages"));
        ArrayNode cargo = view.putArray("cargo");
        tools.reader()
                .stale()
                .scan(Filter.ALL.carriedBy(key), "", EntityViews.MAX_LISTED)
                .entities()
                .forEach(rider -> cargo.add(EntityViews.withoutState(rider)));
        request.json(view);
    }

    void history(Context request) {
        String key = keyOf(request);
        long untilMs = Objects.requireNonNullElse(Inputs.time(request, "until"), Long.MAX_VALUE);
        int limit = Inputs.limit(request, 20, History.MAX_VERSIONS);
        Past past = pastOf(request.queryParam("source"));
        UnavailableException.await(tools.requester().barrier());
        request.json(History.of(key, untilMs, limit, past, Erasures.read(tools.config()), views().states()));
    }

    void audit(Context request) {
        List<String> lines = tools.audit().apply(Inputs.limit(request, 100, MAX_AUDIT_ENTRIES));
        request.contentType(ContentType.APPLICATION_JSON)
                .result(("{\"entries\":[" + String.join(",", lines) + "]}").getBytes(UTF_8));
    }

    /** PostgreSQL reaches further back, so it answers while it can. */
    private Past pastOf(@Nullable String source) {
        Optional<Toolbox.Postgres> postgres = tools.postgres();
        if (source == null) {
            return postgres.filter(it -> it.watch().look().state().equals("following"))
                    .<Past>map(Toolbox.Postgres::past)
                    .orElseGet(tools::log);
        }
        if (source.equals("kafka")) return tools.log();
        return postgres.filter(it -> source.equals("postgres"))
                .orElseThrow(
                        () -> new IllegalArgumentException("the source must be kafka or, with a database, postgres"))
                .past();
    }

    private EntityViews views() {
        return new EntityViews(tools.declaredSchemas().refreshed()::stateOf);
    }

    private static String keyOf(Context request) {
        return Limits.checkKey("key", Inputs.required("key", request.queryParam("key")));
    }
}
