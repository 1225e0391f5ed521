package dev.meshkeep.server.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.meshkeep.checkpoint.query.RocksReader;
import dev.meshkeep.query.Condition;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.Operator;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queries on fields. The store answers them whichever backend the other reads use, so that they have one meaning. */
public record QueryRoutes(RocksReader store, Supplier<FieldCatalog> catalogs) implements Routes {
    /** The JSON of an {@link EntityQuery}, in which anything may be left out. */
    private record Body(
            @Nullable String type,
            @Nullable String search,
            @Nullable List<Condition> where,
            @Nullable List<String> sort,
            @Nullable List<String> select,
            @Nullable Integer limit,
            @Nullable String after) {}

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    /** The parameters of a scan, as conditions. */
    private static final Map<String, Function<String, Condition>> OF_A_SCAN = Map.of(
            "scope", value -> Condition.of(".scopeKey", Operator.EQUAL_TO, value),
            "container", value -> Condition.of(".containerId", Operator.EQUAL_TO, value),
            "carrier", value -> Condition.of(".carrierKey", Operator.EQUAL_TO, value),
            "owned", value -> Condition.of(".owned", Operator.EQUAL_TO, value),
            "prefix", value -> Condition.of(".key", Operator.STARTS_WITH, value));

    @Override
    public void addTo(Router router) {
        router.get(QueryJson.PATH, Role.READ, StoreRoutes.checked(request -> answer(request, queryOf(request))));
        router.post(QueryJson.PATH, Role.READ, StoreRoutes.taking(request -> answer(request, bodyOf(request))));
    }

    /** Whether a listing asks for more than a scan can give. */
    public static boolean isQuery(Context request) {
        return Stream.of("where", "sort", "search").anyMatch(request.queryParamMap()::containsKey);
    }

    /** The query in a request's parameters. */
    public static EntityQuery queryOf(Context request) {
        StoreRoutes.requireOnly(
                request,
                Stream.concat(
                        Stream.of("type", "where", "sort", "search", "select", "limit", "after"),
                        OF_A_SCAN.keySet().stream().sorted()));
        List<Condition> where = new ArrayList<>(
                request.queryParams("where").stream().map(Condition::parse).toList());
        OF_A_SCAN.forEach((name, condition) ->
                request.queryParams(name).stream().map(condition).forEach(where::add));
        return queryOf(new Body(
                request.queryParam("type"),
                request.queryParam("search"),
                where,
                listed(request, "sort"),
                listed(request, "select"),
                request.queryParamAsClass("limit", Integer.class).getOrNull(),
                request.queryParam("after")));
    }

    public Matches find(EntityQuery query) {
        return store.find(() -> catalogs.get().compile(query));
    }

    private void answer(Context request, EntityQuery query) {
        AtomicReference<FieldCatalog> fields = new AtomicReference<>();
        boolean stale = request.queryParamAsClass("stale", Boolean.class).getOrDefault(false);
        Matches matches = (stale ? store.stale() : store).find(() -> {
            fields.set(catalogs.get());
            return requireNonNull(fields.get()).compile(query);
        });
        request.json(matches.toPage(requireNonNull(fields.get())));
    }

    private static EntityQuery bodyOf(Context request) throws IOException {
        try {
            Body body = STRICT.readValue(request.bodyAsBytes(), Body.class);
            if (body == null) throw new IllegalArgumentException("the body must be a JSON object");
            return queryOf(body);
        } catch (JsonMappingException e) {
            if (e.getCause() instanceof IllegalArgumentException refusal) throw refusal;
            throw e;
        }
    }

    private static EntityQuery queryOf(Body body) {
        return new EntityQuery(
                requireNonNullElse(body.type, ""),
                requireNonNullElse(body.search, ""),
                requireNonNullElse(body.where, List.of()),
                requireNonNullElse(body.sort, List.of()),
                requireNonNullElse(body.select, List.of()),
                requireNonNullElse(body.limit, EntityQuery.DEFAULT_LIMIT),
                requireNonNullElse(body.after, ""));
    }

    private static List<String> listed(Context request, String name) {
        return request.queryParams(name).stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .toList();
    }
}
