package dev.meshkeep.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.transport.HttpCaller;
import java.net.URI;
import java.net.http.HttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A mesh, over HTTP, for backends and gateways. Safe on any thread.
 *
 * <p>A call throws {@link UnavailableException} if it can be made again, and {@link IllegalArgumentException} if the
 * service refused the request or the token.
 */
public final class MeshClient {
    private final ServiceCalls calls;

    private MeshClient(ServiceCalls calls) {
        this.calls = calls;
    }

    public static MeshClient of(URI url, String token) {
        return new MeshClient(new ServiceCalls(url, token, HttpCaller.create()));
    }

    /** With an HTTP client of the caller's, for its own trust store or proxy. */
    public static MeshClient of(URI url, String token, HttpClient http) {
        return new MeshClient(new ServiceCalls(url, token, HttpCaller.over(http)));
    }

    /** Whole records, to read and write. */
    public StoreClient store() {
        return new StoreClient(calls, false);
    }

    /** One page of the answer. It shows every save that was in the log when the call began. */
    public QueryPage query(EntityQuery query) {
        return calls.call(QueryJson.PATH, query, QueryJson::decodePage);
    }

    /** The worker that holds a key, or else the one that it should log in to. */
    public Route route(String key) {
        return route(key, null);
    }

    /** The same, with the container in which the entity will start if it is new or has no place. */
    public Route route(String key, @Nullable String spawnContainer) {
        ObjectReader reader =
                RecordJson.MAPPER.readerFor(Route.class).without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        return calls.<Route>call("/api/route", null, reader::readValue, "key", key, "container", spawnContainer);
    }
}
