package dev.meshkeep.server.store;

import static java.util.Objects.requireNonNull;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Queries on fields. The store answers them whichever backend the other reads use, so that they have one meaning. */
public record QueryRoutes(RocksReader store, Supplier<FieldCatalog> catalogs) implements Routes {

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
        router.post(
                QueryJson.PATH,
                Role.READ,
                StoreRoutes.taking(request -> answer(request, QueryJson.decodeQuery(request.bodyAsBytes()))));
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
        return new QueryJson.Body(
                        request.queryParam("type"),
                        request.queryParam("search"),
                        where,
                        listed(request, "sort"),
                        listed(request, "select"),
                        request.queryParamAsClass("limit", Integer.class).getOrNull(),
                        request.queryParam("after"))
                .toQuery();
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

    private static List<String> listed(Context request, String name) {
        return request.queryParams(name).stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .toList();
    }
}
