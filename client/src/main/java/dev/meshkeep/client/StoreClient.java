package dev.meshkeep.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.RecordBytes;
import dev.meshkeep.checkpoint.read.ScanPage;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.transport.HttpCaller;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

    private static final String PATH = "/api/store/";

    private final ServiceCalls calls;
    private final boolean stale;

    StoreClient(ServiceCalls calls, boolean stale) {
        this.calls = calls;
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
        return new StoreClient(new ServiceCalls(url, token, http), false);
    }

    @Override
    public StoreClient stale() {
        return new StoreClient(calls, true);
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
        return page(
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
            page(path, Map.of(field, batch)).entities().forEach(entity -> found.put(entity.key(), entity));
        }
        return List.copyOf(found.values());
    }

    private JsonNode call(String path, @Nullable Object body, @Nullable Object... parameters) {
        return calls.call(PATH + path, body, RecordJson.MAPPER::readTree, withStaleness(parameters));
    }

    private ScanPage page(String path, @Nullable Object body, @Nullable Object... parameters) {
        return calls.call(
                PATH + path,
                body,
                Map.of(RecordBytes.MEDIA_TYPE, StoreClient::pageOfBytes),
                StoreClient::pageOfJson,
                withStaleness(parameters));
    }

    private @Nullable Object[] withStaleness(@Nullable Object[] parameters) {
        return Stream.concat(Stream.of("stale", stale), Arrays.stream(parameters))
                .toArray();
    }

    private static ScanPage pageOfBytes(byte[] body) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(body));
        return new ScanPage(RecordBytes.read(in, Wire.singleObject().entities()), in.readUTF());
    }

    private static ScanPage pageOfJson(byte[] body) throws IOException {
        JsonNode page = RecordJson.MAPPER.readTree(body);
        return new ScanPage(
                page.required("records").valueStream().map(StoreClient::read).toList(),
                page.path("after").asText());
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
