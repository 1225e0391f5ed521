package dev.meshkeep.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.transport.HttpCaller;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A mesh, over HTTP, for backends and gateways. Safe on any thread.
 *
 * <p>A call throws {@code UnavailableException} if it can be made again, and {@link IllegalArgumentException} if the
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

    /**
     * Stores a message for an entity, which handles it exactly once. A repeat with the same idempotency key changes nothing for 31
     * days, so repeat the call after an {@code UnavailableException}. The same key with another message is refused.
     *
     * @param type the name of a message type that a worker has declared
     * @param body a record, map or plain value whose JSON has that type's fields
     */
    public MessageOutcome send(String to, String type, Object body, String idempotencyKey) {
        return send(to, type, body, idempotencyKey, Duration.ZERO);
    }

    /** The same, waiting up to 30 s for it to be handled or to fail. It may return sooner, with the message still waiting. */
    public MessageOutcome send(String to, String type, Object body, String idempotencyKey, Duration wait) {
        return submit(0, to, type, body, idempotencyKey, wait);
    }

    /** A {@link #send} that is not delivered before a time. A repeat must name the same one. */
    public MessageOutcome sendAt(Instant due, String to, String type, Object body, String idempotencyKey) {
        return submit(due.toEpochMilli(), to, type, body, idempotencyKey, Duration.ZERO);
    }

    /** How the message with an idempotency key stands, or empty if none is stored. */
    public Optional<MessageOutcome> outcome(String idempotencyKey) {
        return outcome(idempotencyKey, Duration.ZERO);
    }

    public Optional<MessageOutcome> outcome(String idempotencyKey, Duration wait) {
        JsonNode found = calls.call(
                        "/api/messages/outcome",
                        null,
                        RecordJson.MAPPER::readTree,
                        "idempotencyKey",
                        idempotencyKey,
                        "waitMs",
                        wait.toMillis())
                .required("message");
        return found.isNull() ? Optional.empty() : Optional.of(MessageOutcome.of(found));
    }

    private MessageOutcome submit(
            long dueAtMs, String to, String type, Object body, String idempotencyKey, Duration wait) {
        // Converted here, so that a body without JSON is the caller's mistake, and no outage.
        JsonNode json = MessageJson.of(body);
        Map<String, Object> message =
                Map.of("to", to, "type", type, "body", json, "dueAt", dueAtMs, "idempotencyKey", idempotencyKey);
        return MessageOutcome.of(
                calls.call("/api/messages", message, RecordJson.MAPPER::readTree, "waitMs", wait.toMillis()));
    }

    /** What is in some places or has some keys now, and then each change. It returns once the service has accepted it. */
    public WatchStream<WatchedEntity> watch(WatchTargets targets, StreamListener<WatchedEntity> listener) {
        return WatchStream.open(calls, WatchedEntity.class, targets, listener);
    }

    /** For a gateway: the same with only who holds each entity, so that it hears when its players change workers. */
    public WatchStream<Holding> watchHolders(WatchTargets targets, StreamListener<Holding> listener) {
        return WatchStream.open(calls, Holding.class, targets, listener);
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
