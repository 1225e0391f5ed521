package dev.meshkeep.it.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.postgres.Database;
import dev.meshkeep.checkpoint.postgres.Freshness;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.client.MeshClient;
import dev.meshkeep.client.MessageOutcome;
import dev.meshkeep.client.MessageOutcome.State;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.history.postgres.DatabasePast;
import dev.meshkeep.history.replay.Past;
import dev.meshkeep.history.replay.Row;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.history.replay.World;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages as backends and operators meet them. Each test has players of its own. */
class MessageToolsTest {
    private static final String DATABASE = PostgresServer.shared().createDatabase();
    private static final Duration WAIT = Duration.ofSeconds(30);

    @RegisterExtension
    static final RealMesh MESH = RealMesh.embedded()
            .with("world", MessageToolsTest::world)
            .with("database", DATABASE)
            .with("send-token", "shop")
            .with("read-token", "reader");

    private static final Operator OPERATOR = new Operator(MESH);

    @TempDir
    static Path folder;

    private static Bank bank;
    private static MeshClient shop;

    private static String world() {
        try {
            return Files.writeString(
                            Files.createTempFile(folder, "world", ".yaml"),
                            "containers: [{id: hall, center: [0, 0, 0], size: [64, 64, 64]}]")
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @BeforeAll
    static void open() {
        bank = new Bank(MESH.config());
        bank.open("hall", 0);
        shop = MeshClient.of(MESH.url(), "shop");
    }

    @AfterAll
    static void close() {
        bank.close();
    }

    private static Bank.Gift gift(int gold) {
        return new Bank.Gift(gold, null, Map.of("rose", 1));
    }

    private static void away(String key, int gold) {
        bank.logIn(key);
        bank.earn(key, gold, "");
        bank.logOut(key);
    }

    private static void awaitGold(Bank game, String key, int gold) {
        game.awaitAlive(key, player -> player.gold == gold);
    }

    private static List<String> statesFor(String key) {
        return OPERATOR.json("messages", "list", "--to", key).path("messages").findValuesAsText("state");
    }

    private static HttpResponse<String> post(String token, String path, String json, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(MESH.url().resolve(path))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')));
        if (headers.length > 0) request.headers(headers);
        return HttpCaller.create().send(request.build(), HttpResponse.BodyHandlers.ofString(), Operator.PATIENCE);
    }

    @Test
    void anOrderTakesEffectOnceHoweverItIsRepeated() {
        away("player:ada", 1);
        assertThat(shop.send("player:ada", "gift", gift(5), "order-1").state()).isEqualTo(State.WAITING);
        assertThat(OPERATOR.text("get", "player:ada")).contains("key:order-1", "waiting", "\"gold\":5");

        bank.logIn("player:ada");

        assertThat(shop.outcome("order-1", WAIT).orElseThrow().answerAs(Integer.class))
                .isEqualTo(6);
        String respelt = "{'body':{'note':null,'extras':{'rose':1},'gold':5.0},'type':'gift','to':'player:ada'}";
        assertThat(post("shop", "/api/messages", respelt, "Idempotency-Key", "order-1")
                        .body())
                .contains("\"handled\"", "\"answer\":6");
        assertThat(post("shop", "/api/messages", respelt.replace("5.0", "6"), "Idempotency-Key", "order-1")
                        .statusCode())
                .isEqualTo(409);
        assertThatThrownBy(() -> shop.send("player:eve", "gift", gift(5), "order-1"))
                .hasMessageContaining("another gift to player:ada");
        assertThat(OPERATOR.text(
                        "send", "player:ada", "gift", "{\"gold\":4,\"note\":null,\"extras\":[]}", "--wait", "30s"))
                .contains("is handled", "answer: 10");
        assertThat(OPERATOR.text("history", "player:ada")).contains("gift from");
        assertThat(shop.outcome("order-never")).isEmpty();
        assertThatThrownBy(() ->
                        shop.sendAt(Instant.ofEpochMilli(1_799_712_000), "player:ada", "gift", gift(5), "in-seconds"))
                .hasMessageContaining("Unix milliseconds");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            shop   | 400 | `type':'gift','body':{'gold':1}`                          | the field extras
            shop   | 400 | `type':'gift','body':{'gold':1,'extras':{},'gems':1}`     | no field gems
            shop   | 400 | `type':'gift','body':{'gold':3000000000,'extras':{}}`     | gold is of type int
            shop   | 400 | `type':'gift','body':{'gold':'1','extras':{}}`            | gold is of type int
            shop   | 400 | `type':'gift','body':7`                                   | must be an object
            shop   | 400 | `type':'gift','version':2,'body':{'gold':1,'extras':{}}`  | at version 2
            shop   | 400 | `type':'gfit','body':{}`                                  | no worker has declared
            reader | 403 | `type':'gift','body':{'gold':1,'extras':{}}`              | the send role
            """)
    void aBadMessageIsRefusedAndUsesNoKey(String token, int status, String rest, String cause) {
        HttpResponse<String> answer =
                post(token, "/api/messages", "{'idempotencyKey':'bad','to':'player:x','" + rest + "}");
        assertThat(answer.body()).contains(cause);
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(shop.outcome("bad")).isEmpty();
    }

    @Test
    void theSendRoleMayReadAndDoNothingElse() {
        assertThat(shop.store().get("player:nobody")).isEmpty();
        assertThat(post("shop", "/api/messages", "{'to':'a','type':'gift'}").body())
                .contains("Idempotency-Key");
        assertThat(Stream.of(
                        "/api/store/save",
                        "/api/store/delete",
                        "/api/tools/edit",
                        "/api/messages/retry",
                        "/api/messages/discard"))
                .allMatch(path -> post("shop", path, "{}").statusCode() == 403);
    }

    @Test
    void deadLettersAreCountedListedRetriedAndDiscarded() {
        bank.logIn("player:bo");
        OPERATOR.text("edit", "player:bo", "owner=closed");
        assertThat(shop.send("player:bo", "gift", gift(2), "order-2", WAIT).failure())
                .isEqualTo(new MessageOutcome.Failure("refused", "it takes no gifts"));
        assertThat(shop.send("player:gone", "gift", gift(3), "order-3", WAIT).state())
                .isEqualTo(State.DEAD);
        assertThat(OPERATOR.text("messages", "list"))
                .contains("key:order-2", "it takes no gifts", "key:order-3", "no_recipient");
        HttpRequest metrics = HttpRequest.newBuilder(MESH.url().resolve("/metrics"))
                .header("Authorization", "Bearer reader")
                .build();
        await().atMost(Operator.PATIENCE)
                .until(() -> HttpCaller.create()
                        .send(metrics, HttpResponse.BodyHandlers.ofString(), WAIT)
                        .body()
                        .contains("meshkeep_messages_dead 2"));

        OPERATOR.text("edit", "player:bo", "owner=open");
        assertThat(OPERATOR.refusal("messages", "discard", "player:gone", "key:order-3"))
                .contains("--yes");
        OPERATOR.text("messages", "discard", "player:gone", "key:order-3", "--yes");
        assertThat(OPERATOR.json("messages", "retry", "--type", "gift")
                        .path("count")
                        .asInt())
                .isOne();

        assertThat(OPERATOR.text("messages", "outcome", "order-2", "--wait", "30s"))
                .contains("answer: 2");
        assertThat(shop.send("player:gone", "gift", gift(3), "order-3").state()).isEqualTo(State.DISCARDED);
        assertThat(OPERATOR.refusal("messages", "retry", "player:bo", "key:order-2"))
                .contains("it is handled");
        assertThat(OPERATOR.json("messages", "list").path("messages")).isEmpty();
    }

    @Test
    void rollingBackASenderTakesItsUnhandledMessagesBack() {
        away("player:di", 0);
        bank.logIn("player:cy");
        bank.earn("player:cy", 10, "");
        long before = OPERATOR.mark();
        bank.give("player:cy", "player:di", 3, Duration.ZERO);
        bank.give("player:cy", "player:di", 4, Duration.ofHours(1));
        assertThat(OPERATOR.text("history", "player:cy")).contains("present, sent to player:di");

        assertThat(OPERATOR.text("rollback", "--key", "player:cy", "--to", before, "--confirm"))
                .contains("a message to player:di");

        assertThat(OPERATOR.field("player:cy", "gold").asInt()).isEqualTo(10);
        assertThat(statesFor("player:di")).isEmpty();
    }

    @Test
    void rollingBackARecipientHandsItItsMailAndPurchasesAgainAndNamesLaterSenders() {
        away("player:flo", 0);
        bank.logIn("player:ed");
        bank.give("player:ed", "player:flo", 1, Duration.ZERO);
        long before = OPERATOR.mark();
        bank.logIn("player:flo");
        assertThat(shop.send("player:flo", "gift", gift(20), "order-4", WAIT).answerAs(Integer.class))
                .isEqualTo(21);
        bank.earn("player:flo", 5_000, "an exploit");
        bank.give("player:ed", "player:flo", 300, Duration.ZERO);
        awaitGold(bank, "player:flo", 5_321);
        bank.earn("player:flo", 0, "");

        assertThat(OPERATOR.refusal("rollback", "--key", "player:flo", "--to", before, "--confirm"))
                .contains("player:ed");
        OPERATOR.text("rollback", "--key", "player:flo", "--to", before, "--partners", "include", "--confirm");

        assertThat(OPERATOR.field("player:ed", "gold").asInt()).isEqualTo(-1);
        assertThat(statesFor("player:flo")).containsExactly("waiting", "waiting");
        bank.logIn("player:flo");
        assertThat(shop.outcome("order-4", WAIT).orElseThrow().answerAs(Integer.class))
                .isEqualTo(21);
    }

    @Test
    void anErasureReturnsOthersGoodsAndLeavesNoMessageAnywhere() throws SQLException {
        away("player:hal", 0);
        bank.logIn("player:gus");
        bank.give("player:gus", "player:hal", 1, Duration.ZERO);
        bank.give("player:gus", "player:hal", 2, Duration.ofHours(1));
        shop.send("player:hal", "gift", gift(4), "order-5");
        long before = OPERATOR.mark();

        OPERATOR.text("erase", "player:hal", "--yes");

        awaitGold(bank, "player:gus", 0);
        assertThat(statesFor("player:hal")).isEmpty();
        assertThatThrownBy(() -> shop.send("player:hal", "gift", gift(4), "order-5"))
                .hasMessageContaining("(erased)");
        Path file = folder.resolve("erased.avro");
        OPERATOR.text("replay", "--at", before, "--out", file);
        SnapshotReader.of(file)
                .only(Row::isMessage)
                .forEach(row -> assertThat(MessageRecords.messageOf(row.entity())
                                .getMessage()
                                .getTo())
                        .isNotEqualTo("player:hal"));
        String traces =
                "select key from %1$s.message where recipient = 'player:hal' union all select key || ' ' || change from %1$s.history where key like '%%order-5%%'";
        await().atMost(WAIT).untilAsserted(() -> assertThat(query(traces)).isEmpty());
    }

    @Test
    void whatWaitsComesBackFromEveryKindOfCopyAndOnlyOnce() throws SQLException {
        away("player:jo", 0);
        bank.logIn("player:ida");
        bank.give("player:ida", "player:jo", 1, Duration.ZERO);
        bank.give("player:ida", "player:jo", 500, Duration.ofHours(1));
        shop.send("player:jo", "gift", gift(20), "order-6");
        assertThat(OPERATOR.json("replay", "--at", OPERATOR.mark(), "--key", "player:jo")
                        .path("messages")
                        .asInt())
                .isEqualTo(3);
        String snapshot = OPERATOR.json("snapshot").path("file").asText();
        Path lines = folder.resolve("world.jsonl");
        OPERATOR.text("export", lines);
        await().atMost(Operator.PATIENCE)
                .until(() ->
                        query("select status from %s.message where recipient = 'player:jo' and status <> 'RESERVED'")
                                        .size()
                                == 3);

        long whileWaiting = OPERATOR.mark();

        try (RealMesh other =
                RealMesh.embedded().with("world", MessageToolsTest::world).start()) {
            Operator there = new Operator(other);
            String name = MESH.config().topics().mesh();
            for (List<Object> source :
                    List.<List<Object>>of(List.of(snapshot), List.of(DATABASE, "--mesh", name), List.of(lines))) {
                there.text("clear", "--yes");
                assertThat(there.json("messages", "list", "--to", "player:jo").path("messages"))
                        .isEmpty();
                there.text(Stream.concat(Stream.of("import"), source.stream()).toArray());
                assertThat(there.json("get", "player:jo").path("messages").findValuesAsText("gold"))
                        .as("from %s", source)
                        .containsExactly("1", "20", "500");
            }
            try (Bank restored = new Bank(other.config())) {
                restored.open("hall", 0);
                restored.logIn("player:jo");
                assertThat(MeshClient.of(other.url(), other.adminToken())
                                .send("player:jo", "gift", gift(20), "order-6", WAIT)
                                .answerAs(Integer.class))
                        .isEqualTo(21);
                restored.logOut("player:jo");
            }
            assertThat(there.json("import", lines, "--existing", "keep")
                            .path("leftOut")
                            .asInt())
                    .isPositive();
            assertThat(there.json("get", "player:jo").path("messages").findValuesAsText("gold"))
                    .containsExactly("500");
        }

        bank.logIn("player:jo");
        shop.outcome("order-6", WAIT);
        assertThat(fromPostgresAt(whileWaiting, "player:jo"))
                .containsExactly("player:jo", "WAITING", "SCHEDULED", "WAITING", "since: HANDLED");
    }

    /** What a rollback reads where only the database reaches back far enough. */
    private static List<String> fromPostgresAt(long timeMs, String key) {
        List<String> seen = new ArrayList<>();
        try (Database database = new Database(DATABASE, MESH.config().topics());
                Requester requester = Requester.open(MESH.config());
                Freshness freshness = new Freshness(database, MESH.config(), requester)) {
            Past past = new DatabasePast(freshness);
            try (World then = past.at(timeMs, Selection.of(key, null, null))) {
                then.forEach(row -> seen.add(
                        row.isMessage()
                                ? MessageRecords.messageOf(row.entity())
                                        .getState()
                                        .name()
                                : row.key()));
            }
            past.messagesAfter(
                    timeMs,
                    Set.of(MessageRecords.keyOf(key, "key:order-6")),
                    version -> seen.add("since: "
                            + MessageRecords.messageOf(version.record().getEntity())
                                    .getState()));
        }
        return seen;
    }

    private static List<String> query(String sql) throws SQLException {
        String schema = Operator.query(
                        DATABASE,
                        "select quote_ident(table_schema) from information_schema.tables where table_name = 'message'")
                .get(0);
        return Operator.query(DATABASE, sql.formatted(schema));
    }
}
