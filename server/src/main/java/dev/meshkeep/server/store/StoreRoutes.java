package dev.meshkeep.server.store;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.checkpoint.query.Peers;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.service.StoreService;
import dev.meshkeep.client.json.Fields;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.wire.RegistryUnavailableException;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import dev.meshkeep.server.http.HttpError;
import dev.meshkeep.server.http.Role;
import dev.meshkeep.server.http.Router;
import dev.meshkeep.server.http.Routes;
import dev.meshkeep.state.SchemaCatalog;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The HTTP store API. */
public final class StoreRoutes implements Routes {
    /** Fences every worker and then deletes every record. It throws {@link UnavailableException} if it cannot tell. */
    @FunctionalInterface
    public interface Clearing {
        /** Returns the number of records deleted. */
        long clear(String by);
    }

    private final RefusalLog refusals = new RefusalLog(System.nanoTime());
    private final StoreReads reads;
    private final StoreWrites writes;
    private final Clearing clearing;

    /** @param isReady whether the store has started; until then the status says at once that it is not connected */
    public StoreRoutes(
            WorldReader world,
            BooleanSupplier isReady,
            Requester requester,
            int maxStateBytes,
            Supplier<SchemaCatalog> catalogs,
            Clearing clearing) {
        this.reads = new StoreReads(world, isReady);
        this.writes = new StoreWrites(requester, maxStateBytes, catalogs, refusals);
        this.clearing = clearing;
    }

    /** The route through which other instances read this one's partitions. */
    public static Routes forPeers(StoreService storeService) {
        return router -> router.post(
                Peers.PATH,
                Role.READ,
                checked(request -> request.contentType(ContentType.APPLICATION_OCTET_STREAM)
                        .result(storeService.answerPeer(request.bodyAsBytes()))));
    }

    @Override
    public void addTo(Router router) {
        router.get("/api/store/status", Role.READ, taking(reads::status));
        router.get("/api/store/record", Role.READ, taking(reads::record, "key"));
        router.post("/api/store/containers", Role.READ, taking(reads::containers));
        router.post("/api/store/carried", Role.READ, taking(reads::carried));
        router.get("/api/store/count", Role.READ, taking(reads::count, "scope", "container"));
        router.get(
                "/api/store/all",
                Role.READ,
                taking(reads::all, "scope", "container", "carrier", "type", "prefix", "owned", "limit", "after"));
        router.post("/api/store/save", Role.WORKER, taking(writes::save, "force"), this::forNebula);
        router.post("/api/store/delete", Role.WORKER, taking(writes::delete, "force"), this::forNebula);
        router.post("/api/store/clear", Role.ADMIN, taking(this::clear), this::forNebula);
        router.post("/api/persistence/clear", Role.ADMIN, taking(this::clear));
        router.get("/api/openapi.json", Role.READ, request -> request.json(OpenApi.load()));
    }

    /** Nebula's client gives a write up only on 400 or 401. It repeats any other for ever, with its saves queued behind. */
    private HttpError forNebula(Context request, HttpError error) {
        if (error.getStatus() >= HttpStatus.INTERNAL_SERVER_ERROR.getCode()
                || error.getStatus() == HttpStatus.UNAUTHORIZED.getCode()) return error;
        String cause = String.valueOf(error.getMessage());
        refusals.add("request", new Refused(request.path(), Refusal.INVALID, cause), System.nanoTime());
        boolean isForGood = error.getStatus() == HttpStatus.FORBIDDEN.getCode()
                || error.getStatus() == HttpStatus.CONFLICT.getCode();
        return isForGood && isNebulas(request) ? HttpError.badRequest(cause) : error;
    }

    /** Nebula's clients may send fields of a later release, and cannot put a refused request right. */
    static boolean isNebulas(Context request) {
        return request.header(Router.NEBULA_TOKEN) != null;
    }

    /** The strings of a body's only field. */
    static List<String> listOf(Context request, String field, int most) throws IOException {
        Fields body = bodyOf(request);
        return (isNebulas(request) ? body : body.only(List.of(field))).texts(field, most);
    }

    private void clear(Context request) throws IOException {
        if (request.bodyAsBytes().length > 0 && !bodyOf(request).json().isEmpty()) {
            throw HttpError.badRequest("a clear takes no conditions, and deletes every record; send {} to do that");
        }
        AuditEntry.begin(request);
        long deleted = clearing.clear(Caller.of(request).name());
        AuditEntry.describe(request, "deleted %d records".formatted(deleted));
        request.json(Map.of("ok", true));
    }

    /** The conditions of a scan, from the query. */
    public static Filter filterOf(Context request) {
        return new Filter(
                request.queryParam("scope"),
                request.queryParam("container"),
                request.queryParam("carrier"),
                request.queryParam("type"),
                request.queryParam("prefix"),
                request.queryParamAsClass("owned", Boolean.class).getOrNull());
    }

    public static Fields bodyOf(Context request) throws IOException {
        JsonNode body = RecordJson.MAPPER
                .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(request.bodyAsBytes());
        if (!body.isObject()) throw HttpError.badRequest("the body must be a JSON object");
        return new Fields(body);
    }

    static Handler taking(Handler handler, String... parameters) {
        return checked(request -> {
            requireOnly(request, Stream.of(parameters));
            handler.handle(request);
        });
    }

    /** Refuses any other parameter, since a misspelt condition would widen what is read or cleared. */
    static void requireOnly(Context request, Stream<String> parameters) {
        List<String> known = Stream.concat(parameters, Stream.of("stale")).toList();
        for (String name : request.queryParamMap().keySet()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("there is no parameter %s; there are %s".formatted(name, known));
            }
        }
    }

    /** Answers a refusal with 400, and what can be tried again with 503. */
    public static Handler checked(Handler handler) {
        return request -> {
            try {
                handler.handle(request);
            } catch (UnavailableException | RegistryUnavailableException e) {
                request.header("Retry-After", "1");
                throw new HttpError(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
            } catch (IllegalArgumentException e) {
                throw HttpError.badRequest(String.valueOf(e.getMessage()));
            }
        };
    }
}
