package dev.meshkeep.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.wire.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** The store API as a client meets it, byte for byte. Single quotes stand for double ones. */
class StoreApiTest {
    private record Answer(int status, JsonNode body) {}

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String STATE = "AQIAEQBTdXBwbHlDcmF0ZS5BbW1vBAAUAAAAEwBTdXBwbHlDcmF0ZS5Jc09wZW4BAAE=";

    private static MeshConfig config;
    private static StoreInstance store;

    @BeforeAll
    static void start(@TempDir Path folder) {
        config = StoreInstance.newMesh(2);
        store = new StoreInstance(config, folder).awaitPartitions(2);
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @Test
    void aRecordComesBackWithEveryFieldAndTheStoresOwnVersionAndTime() {
        String fields = """
                'key':'a b+&/\u00e9\uD83D\uDE80','prefabId':65535,'prefabName':'Crate','sceneId':4294967295,'name':'n','scopeKey':'s',
                'containerId':'rt_1','partId':'c/0/0/1','carrierKey':'','position':[1.0,0.7071068,1E-05],
                'rotation':[0.0,1.0,0.0,0.0],'velocity':[0.0,0.0,-2.5],'epoch':4294967295,'serverDriven':true,'owned':true,
                'state':'%s','savedBy':'w1'""".formatted(STATE);
        long before = System.currentTimeMillis();

        assertThat(save("{" + fields + ",'version':99,'savedAt':1,'unknown':{'x':[1]}}"))
                .isEqualTo(json("{'ok':true,'saved':1}"));

        ObjectNode record = (ObjectNode) record("a b+&/\u00e9\uD83D\uDE80");
        assertThat(record.remove("savedAt").asLong()).isBetween(before, System.currentTimeMillis());
        assertThat(record).isEqualTo(json("{" + fields + ",'version':1}"));
    }

    @Test
    void aBearersMisspeltConditionWritesNothingAndItsOwnRecordIsTakenBack() {
        save("{'key':'safe','name':'first','stowed':true}");

        JsonNode answer = asBearer("store/save", """
                {'records':[{'key':'safe','name':'second','expectedVerison':7},{'key':'safe','position':[1,null,3]}]}""").body;
        assertThat(answer.findValuesAsText("cause")).containsExactly("INVALID", "INVALID");
        assertThat(answer.at("/refused/0/detail").asText()).contains("did you mean expectedVersion?");
        assertThat(List.of(
                        asBearer("store/save", "{'records':[{'key':'safe'}],'expectedVersion':7}"),
                        asBearer("store/delete", "{'keys':['safe'],'expectedVersion':7}"),
                        asBearer("store/containers", "{'id':['hall']}"),
                        asBearer("store/carried", "{'key':['safe']}")))
                .extracting(Answer::status)
                .containsOnly(400);
        assertThat(record("safe").toString()).contains("\"name\":\"first\"", "\"version\":1,");

        ObjectNode own = ((ObjectNode) record("safe")).put("expectedVersion", 1);
        assertThat(asBearer("store/save", "{'records':[" + own + "]}").body).isEqualTo(json("{'ok':true,'saved':1}"));
        assertThat(ok("store/delete", "{'keys':['safe'],'later':1}")).isEqualTo(json("{'ok':true,'deleted':1}"));
    }

    @Test
    void whatIsMissingOrNullReadsAsItsDefault() {
        save("{'key':'bare','name':null,'position':[1,null,3],'rotation':null,'epoch':null}");

        ObjectNode record = (ObjectNode) record("bare");
        record.remove("savedAt");
        assertThat(record).isEqualTo(json("""
                {'key':'bare','prefabId':0,'prefabName':'','sceneId':0,'name':'','scopeKey':'','containerId':'','partId':'',
                'carrierKey':'','position':[1.0,0.0,3.0],'rotation':[0.0,0.0,0.0,1.0],'velocity':[0.0,0.0,0.0],'epoch':0,
                'serverDriven':false,'owned':false,'state':'','version':1,'savedBy':''}"""));
        assertThat(ok("store/record/?key=absent", null)).isEqualTo(json("{'record':null}"));
    }

    @Test
    void aStaleSaveCountsButChangesNothingAndADeletedKeyStartsAfresh() {
        save("{'key':'door','epoch':5},{'key':'door','epoch':5,'name':'equal'}");

        JsonNode stale = save("{'key':'door','epoch':4,'name':'stale'}");

        assertThat(stale.path("saved").asInt()).isEqualTo(1);
        assertThat(stale.at("/refused/0/cause").asText()).isEqualTo("STALE_EPOCH");
        assertThat(record("door").toString()).contains("\"name\":\"equal\"", "\"version\":2");
        assertThat(ok("store/delete", "{'keys':['door','never']}")).isEqualTo(json("{'ok':true,'deleted':2}"));
        assertThat(record("door").isNull()).isTrue();
        save("{'key':'door','epoch':1}");
        assertThat(record("door").toString()).contains("\"epoch\":1", "\"version\":1");
    }

    @Test
    void refusedSavesAreLoggedWithBothEpochsAtABoundedRate() {
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(RefusalLog.class)).addAppender(lines);
        save("{'key':'late','epoch':5},{'key':'late','epoch':3},{'key':'late','epoch':3},{'key':'forged\\nline'}");
        assertThat(lines.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).contains("'late'", "STALE_EPOCH", "save at epoch 3", "at epoch 5"),
                        line -> assertThat(line).contains("'forged?line'", "INVALID"));

        lines.list.clear();
        RefusalLog log = new RefusalLog(0);
        IntStream.range(0, 1_000).forEach(i -> log.add("delete", new Refused("k" + i, Refusal.HELD, ""), i));
        assertThat(lines.list).hasSize(RefusalLog.LINES_PER_MINUTE);
        log.add(
                "delete",
                new Refused("k0", Refusal.HELD, ""),
                Duration.ofMinutes(1).toNanos());
        assertThat(lines.list.toString()).contains("900 more");
    }

    @Test
    void containersCargoCountsAndPages() {
        save("""
                {'key':'p/ship','scopeKey':'sea','containerId':'bay'},{'key':'p/box','scopeKey':'sea','carrierKey':'p/ship'},
                {'key':'p/buoy','scopeKey':'sea','containerId':'reef'}""");

        assertThat(ok("store/containers", "{'ids':['bay','none']}").findValuesAsText("key"))
                .containsExactly("p/ship");
        assertThat(ok("store/carried", "{'keys':['p/ship']}").findValuesAsText("key"))
                .containsExactly("p/box");
        assertThat(ok("store/count?scope=sea&container=", null)).isEqualTo(json("{'ok':true,'count':3}"));
        assertThat(ok("store/count?scope=sea&container=reef", null)
                        .path("count")
                        .asInt())
                .isEqualTo(1);
        assertThat(ok("store/all?scope=sea", null).findValuesAsText("key"))
                .containsExactly("p/box", "p/buoy", "p/ship");
        JsonNode page = ok("store/all?prefix=p/&limit=1&after=p/box", null);
        assertThat(page.findValuesAsText("key"))
                .containsExactly(page.path("after").asText())
                .containsExactly("p/buoy");
        assertThat(ok("store/status", null))
                .isEqualTo(json("{'ok':true,'backend':'rocksdb','connected':true,'count':%d}"
                        .formatted(ok("store/all", null).path("records").size())));
    }

    @Test
    void aClientTakesATokenAsItsFileHasItAndNeverQuotesOne() {
        assertThat(StoreClient.of(store.server.url(), "new\n").backend()).isEqualTo("rocksdb");
        assertThatThrownBy(() -> StoreClient.of(store.server.url(), "sec\nret"))
                .hasMessageContaining("printable")
                .hasMessageNotContaining("sec");
    }

    @Test
    void aBadRecordIsQuarantinedAndItsBatchIsStored() {
        long before = store.storeService.stats().quarantined();

        JsonNode answer = save("""
                {'key':'good1'},{'key':'b64','state':'not base64!'},{'key':'nul\\u0000'},{'key':'lone','name':'\\ud800'},7,
                {'key':'far','position':[1e99,0,0]},{'key':'type','prefabId':65536},{'key':'huge','state':'%s'},{'key':'good2'}""".formatted(stateOf(Limits.DEFAULT_MAX_STATE_BYTES + 1)));

        assertThat(answer.path("saved").asInt()).isEqualTo(9);
        assertThat(answer.findValuesAsText("key")).containsExactly("b64", "nul\0", "lone", "", "far", "type", "huge");
        assertThat(List.of(record("good1"), record("good2"))).noneMatch(JsonNode::isNull);
        assertThat(quarantinedValues()).anyMatch(value -> value.contains("not base64!"));
        assertThat(store.storeService.stats().quarantined()).isEqualTo(before + 7);
    }

    @Test
    void twoHundredAndFiftySixLargeSavesPassInOneRequest() {
        String state = stateOf(100_000);
        List<String> keys = IntStream.range(0, 256).mapToObj(i -> "large" + i).toList();

        JsonNode answer = save(keys.stream()
                .map(key -> "{'key':'%s','scopeKey':'large','state':'%s'}".formatted(key, state))
                .collect(Collectors.joining(",")));

        assertThat(answer).isEqualTo(json("{'ok':true,'saved':256}"));
        assertThat(ok("store/all?scope=large", null).findValuesAsText("state"))
                .hasSize(256)
                .containsOnly(state);
        assertThat(store.client().delete(keys)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            store/save       | {'records':[                           | 400 | JSON
            store/save       | {'records':[{'key':'k','state':'?'}]}  | 400 | base64
            store/save       | {'records':3}                          | 400 | array
            store/save       | ``                                     | 400 | object
            store/containers | {'ids':['a',1]}                        | 400 | strings
            store/containers | MANY                                   | 400 | 256
            store/carried    | {'keys':[null]}                        | 400 | strings
            store/delete     | {'keys':[]} x                          | 400 | JSON
            store/all?limit=0 |                                       | 400 | limit
            store/all?limit=x |                                       | 400 | limit
            store/all?tpye=x |                                        | 400 | tpye
            store/clear?scope=x | {}                                  | 400 | scope
            store/clear      | {'scope':'x'}                          | 400 | conditions
            store/containers | HUGE                                   | 413 | ``
            store/save       | HUGE                                   | 413 | 8 MiB
            """)
    void aBadRequestNamesItsFault(String path, String body, int status, String named) {
        String sent = "MANY".equals(body)
                ? "{'ids':[" + "'a',".repeat(256) + "'a']}"
                : "HUGE".equals(body) ? " ".repeat((8 << 20) + 1) : body;

        Answer answer = call("admin", path, sent);

        assertThat(answer.status).isEqualTo(status);
        assertThat(answer.body.path("ok").asBoolean(true)).isFalse();
        assertThat(answer.body.path("error").asText()).isNotEmpty().contains(named);
    }

    @Test
    void aByteOrderMarkAndWindowsLineEndsChangeNothing() {
        assertThat(ok("store/save", "\uFEFF{'records':\r\n[{'key':'bom','containerId':'bom'}]}\r\n")
                        .path("saved")
                        .asInt())
                .isEqualTo(1);
        assertThat(ok("store/containers", "\uFEFF{'ids':['bom']}\r\n").path("records"))
                .hasSize(1);
    }

    @Test
    void anEditOfAHeldOrChangedRecordIsAConflict() {
        save("{'key':'chest','epoch':1}");
        StoredEntity seen = store.client().get("chest").orElseThrow();
        try (Requester holder = Requester.open(config, StoreInstance.PATIENCE)) {
            holder.ask(Topics.partitionOf("chest", 2), new Hello("w1")).join();
            holder.ask("chest", new ClaimKey()).join();
            assertThat(save("{'key':'chest','epoch':2}").at("/refused/0/cause").asText())
                    .isEqualTo("HELD");
            assertThat(store.client().delete(List.of("chest")))
                    .extracting(Refused::getCause)
                    .containsExactly(Refusal.HELD);
            holder.ask("chest", new Release(2L, 0L, "", seen.record().getEntity()))
                    .join();
        }

        assertThat(store.client().saveIfUnchanged(seen).map(Refused::getCause)).contains(Refusal.VERSION_CONFLICT);
        assertThat(store.client().saveIfUnchanged(store.client().get("chest").orElseThrow()))
                .isEmpty();
    }

    @Test
    void everyDescribedRouteExistsAndChecksItsRoleAndClearingIsAudited() {
        JsonNode paths = ok("openapi.json", null).path("paths");
        assertThat(paths.size()).isGreaterThanOrEqualTo(10);
        save("{'key':'doomed'}");
        for (Map.Entry<String, JsonNode> route : paths.properties()) {
            if (!route.getKey().matches("/api/(store|persistence)/.*")) continue;
            String path = route.getKey().substring("/api/".length());
            String body = route.getValue().has("post") ? "{}" : null;
            // Nebula's client would repeat a 403 for ever.
            int denied = path.startsWith("store/") ? 400 : 403;
            int worker = path.endsWith("clear") ? denied : 200;
            int reader = path.endsWith("save") || path.endsWith("delete") ? denied : worker;

            assertThat(Stream.of("wrong", "reader", "old", "new", "admin").map(token -> call(token, path, body).status))
                    .as(path)
                    .containsExactly(401, reader, worker, worker, 200);
        }
        assertThat(call("new", "store/save?force=true", "{}").body.toString()).contains("admin role");
        assertThatThrownBy(() -> StoreClient.of(store.server.url(), "reader").delete(List.of("doomed")))
                .hasMessageContaining("403");
        assertThat(call("admin", "store/clear", "{}").body).isEqualTo(json("{'ok':true}"));
        assertThat(ok("store/all", null)).isEqualTo(json("{'records':[]}"));
        assertThat(store.audited.toString()).contains("/api/persistence/clear", "deleted");
    }

    @Test
    void withoutAStoreEverythingIsTemporaryAndNothingIsEmpty(@TempDir Path folder) {
        try (StoreInstance stopped = new StoreInstance(StoreInstance.newMesh(1), folder)) {
            stopped.storeService.close();
            URI url = stopped.server.url();

            assertThat(call(url, "new", "store/status", null)
                            .body
                            .path("connected")
                            .asBoolean(true))
                    .isFalse();
            assertThat(call(url, "new", "store/record?key=k", null).status).isEqualTo(503);
            assertThat(call(url, "new", "store/containers", "{'ids':['a']}").status)
                    .isEqualTo(503);
            assertThat(call(url, "new", "store/all", null).status).isEqualTo(503);
            assertThat(call(url, "new", "store/save", "{'records':[{'key':'k'}]}").status)
                    .isEqualTo(503);
        }
    }

    private static List<String> quarantinedValues() {
        try (LogReader log = new LogReader(config)) {
            List<String> values = new ArrayList<>();
            log.readAll(
                    config.topics().quarantine(),
                    entry -> values.add(UTF_8.decode(Wire.singleObject()
                                    .quarantine()
                                    .decode(entry.value())
                                    .getValue())
                            .toString()));
            return values;
        }
    }

    private static String stateOf(int bytes) {
        return Base64.getEncoder().encodeToString(new byte[bytes]);
    }

    private static JsonNode save(String records) {
        return ok("store/save", "{'records':[" + records + "]}");
    }

    private static JsonNode record(String key) {
        return ok("store/record?key=" + URLEncoder.encode(key, UTF_8), null).required("record");
    }

    private static JsonNode ok(String path, String body) {
        Answer answer = call("new", path, body);
        assertThat(answer.status).as("%s", answer.body.path("error")).isEqualTo(200);
        return answer.body;
    }

    private static Answer call(String token, String path, String body) {
        return call(store.server.url(), token, path, body);
    }

    private static Answer call(URI url, String token, String path, String body) {
        return send(HttpRequest.newBuilder(url.resolve("/api/" + path)).header("X-Nebula-Token", token), body);
    }

    private static Answer asBearer(String path, String body) {
        return send(
                HttpRequest.newBuilder(store.server.url().resolve("/api/" + path))
                        .header("Authorization", "Bearer new"),
                body);
    }

    private static Answer send(HttpRequest.Builder request, String body) {
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), parse(response.body()));
    }

    private static JsonNode json(String text) {
        return parse(text.replace('\'', '"'));
    }

    private static JsonNode parse(String text) {
        try {
            return RecordJson.MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
