package dev.meshkeep.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.transport.HttpCallException;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The store, over HTTP, for tools and game directors. It needs no worker and no access to Kafka. Safe on any thread.
 *
 * <p>A call throws {@link UnavailableException} if it can be made again, and {@link IllegalArgumentException} if the
 * service refused the request or the token. A write to a record that a worker holds is refused.
 */
public final class StoreClient implements WorldReader {
    /** The most containers or carriers that one HTTP request may name. A call with more makes several. */
    public static final int MAX_IDS = 256;

    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final HttpCaller http;
    private final String base;
    private final String token;
    private final boolean stale;

    private StoreClient(HttpCaller http, String base, String token, boolean stale) {
        this.http = http;
        this.base = base;
        this.token = token;
        this.stale = stale;
    }

    public static StoreClient of(URI url, String token) {
        return of(url, token, HttpCaller.create());
    }

    /** With an HTTP client of the caller's, for its own trust store or proxy. */
    public static StoreClient of(URI url, String token, HttpClient http) {
        return of(url, token, HttpCaller.over(http));
    }

    private static StoreClient of(URI url, String token, HttpCaller http) {
        return new StoreClient(
                http,
                url.toString().replaceFirst("/*$", "/api/store/"),
                BearerToken.checked("the token", token.strip()),
                false);
    }

    @Override
    public StoreClient stale() {
        return new StoreClient(http, base, token, true);
    }

    @Override
    public String backend() {
        return call("status", null).path("backend").asText();
    }

    @Override
    public Optional<StoredEntity> get(String key) {
        JsonNode record = call("record", null, "key", key).path("record");
        return record.isNull() ? Optional.empty() : Optional.of(read(record));
    }

    @Override
    public List<StoredEntity> inContainers(Collection<String> containerIds) {
        return inBatches("containers", "ids", containerIds);
    }

    @Override
    public List<StoredEntity> carriedBy(Collection<String> carrierKeys) {
        return inBatches("carried", "keys", carrierKeys);
    }

    @Override
    public long count() {
        JsonNode status = call("status", null);
        if (!status.path("connected").asBoolean())
            throw new UnavailableException(status.path("reason").asText());
        return status.path("count").asLong();
    }

    @Override
    public long count(String scope, String container) {
        return call("count", null, "scope", scope, "container", container)
                .path("count")
                .asLong();
    }

    @Override
    public ScanPage scan(Filter filter, String after, int limit) {
        JsonNode page = call(
                "all",
                null,
                "scope",
                filter.scope(),
                "container",
                filter.container(),
                "carrier",
                filter.carrier(),
                "type",
                filter.typeName(),
                "prefix",
                filter.keyPrefix(),
                "owned",
                filter.owned(),
                "after",
                after,
                "limit",
                limit);
        return new ScanPage(records(page), page.path("after").asText());
    }

    /** Stores records under the plain epoch rule, and gives those that were refused. */
    public List<Refused> save(Collection<StoredEntity> records) {
        return saveJson(records.stream().map(RecordJson::toJson).toList());
    }

    /** Stores a changed record only if the store still has the version that it names; 0 is for a new one. */
    public Optional<Refused> saveIfUnchanged(StoredEntity changed) {
        ObjectNode json = RecordJson.toJson(changed)
                .put("expectedVersion", changed.record().getVersion());
        return saveJson(List.of(json)).stream().findFirst();
    }

    /** Deletes records, and gives those that were refused. */
    public List<Refused> delete(Collection<String> keys) {
        return refusals(call("delete", Map.of("keys", keys)));
    }

    private List<Refused> saveJson(List<ObjectNode> records) {
        return refusals(call("save", Map.of("records", records)));
    }

    private List<StoredEntity> inBatches(String path, String field, Collection<String> names) {
        List<String> distinct = names.stream().distinct().toList();
        Map<String, StoredEntity> found = new LinkedHashMap<>();
        for (int from = 0; from < distinct.size(); from += MAX_IDS) {
            List<String> batch = distinct.subList(from, Math.min(distinct.size(), from + MAX_IDS));
            records(call(path, Map.of(field, batch))).forEach(entity -> found.put(entity.key(), entity));
        }
        return List.copyOf(found.values());
    }

    /** A GET, or with a body a POST. The parameters are names and values in turn, and null ones are left out. */
    private JsonNode call(String path, @Nullable Object body, @Nullable Object... parameters) {
        StringBuilder url =
                new StringBuilder(base).append(path).append("?stale=").append(stale);
        for (int i = 0; i < parameters.length; i += 2) {
            Object value = parameters[i + 1];
            if (value != null)
                url.append('&').append(parameters[i]).append('=').append(URLEncoder.encode(value.toString(), UTF_8));
        }
        try {
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(URI.create(url.toString())).header("Authorization", "Bearer " + token);
            if (body != null)
                request.POST(HttpRequest.BodyPublishers.ofByteArray(RecordJson.MAPPER.writeValueAsBytes(body)));
            HttpResponse<byte[]> response =
                    http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray(), TIMEOUT);
            if (response.statusCode() == 200) return RecordJson.MAPPER.readTree(response.body());
            String said = "%s%s answered %d: %s"
                    .formatted(base, path, response.statusCode(), new String(response.body(), UTF_8));
            throw response.statusCode() >= 500 ? new UnavailableException(said) : new IllegalArgumentException(said);
        } catch (HttpCallException e) {
            // Such as a port out of range, which no second call would mend.
            if (e.getCause() instanceof RuntimeException mistake) throw mistake;
            throw new UnavailableException("cannot reach %s%s: %s".formatted(base, path, e.getMessage()), e.getCause());
        } catch (IOException e) {
            throw new UnavailableException("the answer of %s%s is not JSON".formatted(base, path), e);
        }
    }

    private static List<StoredEntity> records(JsonNode answer) {
        return answer.required("records").valueStream().map(StoreClient::read).toList();
    }

    private static StoredEntity read(JsonNode record) {
        return RecordJson.read(record, Integer.MAX_VALUE);
    }

    private static List<Refused> refusals(JsonNode answer) {
        return answer.path("refused")
                .valueStream()
                .map(one -> new Refused(
                        one.path("key").asText(),
                        Refusal.valueOf(one.path("cause").asText()),
                        one.path("detail").asText()))
                .toList();
    }
}
