package dev.meshkeep.it.tools;

import static dev.meshkeep.query.Operator.AT_LEAST;
import static dev.meshkeep.query.Operator.EQUAL_TO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.client.MeshClient;
import dev.meshkeep.client.Route;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.ops.cli.ServiceClient;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.query.Row;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries, bulk edits and routes, from every kind of caller, on a mesh with a database. Each test has a guild of its own. */
class QueriesTest {
    record Stats(int level) {}

    static final class Player {
        @Persist(indexed = true)
        long gold;

        @Persist
        String guild = "";

        @Persist
        Stats stats = new Stats(1);
    }

    private static final EntityType<Player> PLAYER =
            EntityType.byKey("player", Player::new).annotatedFields().build();
    /** Its first version counted in whole coins. */
    private static final EntityType<Player> SAVER = EntityType.byKey("saver", Player::new)
            .annotatedFields()
            .version(2)
            .upgrade(1, old -> old.convert("Player.gold", Codecs.LONG, Codecs.LONG, coins -> coins * 100))
            .build();

    private static final long HUGE = Long.MAX_VALUE - 1;
    private static final String DATABASE = Infrastructure.database();
    private static final RealMesh MESH = Infrastructure.mesh().with("database", DATABASE);
    private static final Operator OPERATOR = new Operator(MESH);
    private static final ScheduledExecutorService LOOP = Executors.newSingleThreadScheduledExecutor();

    @TempDir
    static Path temp;

    private static Worker north;
    private static Worker south;
    private static MeshClient client;

    @BeforeAll
    static void start() throws IOException {
        MESH.with(
                        "world",
                        Files.writeString(
                                        temp.resolve("world.yaml"),
                                        "containers:\n  - {id: hall, center: [0, 0, 0], size: 64}\n")
                                .toString())
                .start();
        EntityType<Player> first =
                EntityType.byKey("saver", Player::new).annotatedFields().build();
        Worker old = join("old", first);
        saveUp(old, first, "early", 5);
        CompletableFuture.runAsync(old::close, LOOP).join();
        north = join("north", PLAYER, SAVER);
        south = join("south", PLAYER, SAVER);
        client = MeshClient.of(MESH.url(), MESH.adminToken());
    }

    private static Worker join(String id, EntityType<?>... types) {
        Worker worker = Worker.builder(MESH.config())
                .id(id)
                .advertise(id + ":7777")
                .types(types)
                .join(Operator.PATIENCE);
        var unused = LOOP.scheduleWithFixedDelay(() -> worker.poll(Duration.ofMillis(5)), 0, 3, TimeUnit.MILLISECONDS);
        return worker;
    }

    @AfterAll
    static void stop() {
        CompletableFuture.runAsync(() -> List.of(north, south).forEach(Worker::close), LOOP)
                .join();
        LOOP.shutdownNow();
        MESH.close();
    }

    private static CompletableFuture<Player> logIn(String key, String guild, long gold) {
        return north.submit(worker -> worker.claim(PLAYER, key, () -> {
            Player player = new Player();
            player.guild = guild;
            player.gold = gold;
            player.stats = new Stats((int) (gold % 100));
            return player;
        }));
    }

    private static void saveUp(Worker on, EntityType<Player> type, String key, long gold) {
        Player fresh = new Player();
        fresh.gold = gold;
        Player saver = on.submit(worker -> worker.claim(type, key, () -> fresh)).join();
        on.submit(worker -> worker.release(saver)).join();
    }

    /** Members 0 to count - 1, each with as much gold. Every tenth stays online. */
    private static void found(String guild, int count) {
        IntStream.range(0, count)
                .mapToObj(i -> logIn(guild + i, guild, i)
                        .thenCompose(player ->
                                north.submit(worker -> i % 10 == 0 ? worker.flush() : worker.release(player))))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static List<Long> goldOf(String guild) {
        return client
                .query(EntityQuery.of("player")
                        .where("guild", EQUAL_TO, guild)
                        .sortAscending("gold")
                        .limit(1_000))
                .rows()
                .stream()
                .map(row -> row.getLong("gold"))
                .toList();
    }

    private static List<String> sql(String statement) throws SQLException {
        return Operator.query(
                DATABASE,
                statement.replace(
                        "ENTITY",
                        "\"%s\".entity".formatted(MESH.config().topics().mesh())));
    }

    @Test
    void theCommandHttpABackendAndAWorkerAgree() {
        found("Owls", 40);
        List<String> top = List.of("Owls39", "Owls38", "Owls37");
        EntityQuery query = EntityQuery.of("player")
                .search("owl")
                .where("stats.level", AT_LEAST, 10)
                .sortDescending("gold")
                .limit(3);
        ServiceClient http = new ServiceClient(MESH.url(), MESH.adminToken());

        assertThat(OPERATOR.keys(
                        "list",
                        "--type",
                        "player",
                        "--where",
                        "guild=Owls",
                        "--where",
                        "stats.level>=10",
                        "--sort",
                        "-gold",
                        "--limit",
                        3))
                .isEqualTo(top);
        assertThat(http.get("/api/store/query?type=player&where=guild%3DOwls&sort=-gold&limit=3")
                        .findValuesAsText("key"))
                .isEqualTo(top);
        QueryPage page = client.query(query);
        assertThat(page.rows()).extracting(Row::key).isEqualTo(top);
        assertThat(south.submit(worker -> worker.query(query)).join().rows()).isEqualTo(page.rows());
        assertThat(client.query(query.after(page.after()).limit(100)).rows()).hasSize(27);
        await().atMost(Operator.PATIENCE)
                .until(() -> client.query(EntityQuery.of("player").where("gold", EQUAL_TO, 987_654))
                                .examined()
                        < 40);

        assertThat(OPERATOR.refusal("list", "--type", "player", "--sort", "glod"))
                .contains("no field glod; it has gold, guild, stats");
        assertThat(OPERATOR.refusal("list", "--type", "playr", "--sort", "gold"))
                .contains("the types are player");
        assertThatThrownBy(() -> http.get("/api/store/query?type=player&were=gold%3D1"))
                .hasMessageContaining("no parameter were");
        assertThatThrownBy(() -> http.post(
                        "/api/store/query", Map.of("where", List.of(Map.of("field", ".key", "operator", "EQUAL_TO")))))
                .hasMessageContaining("needs values");
        assertThatThrownBy(south.submit(worker -> worker.query(query.sortAscending("glod")))::join)
                .hasMessageContaining("no field glod");
    }

    @Test
    void postgresHasTheFieldsAndFillsInRowsThatLackThem() throws SQLException {
        logIn("croesus", "a\0b", HUGE).join();
        String read =
                "select (fields->>'gold') || (fields->>'guild') || (fields#>>'{stats,level}') from ENTITY where key = 'croesus'";
        List<String> expected = List.of(HUGE + "a\uFFFDb" + HUGE % 100);
        await().atMost(Operator.PATIENCE)
                .ignoreExceptions()
                .until(() -> sql(read).equals(expected));

        // As after the migration. Losing its seat makes the writer begin anew, as a start does.
        sql("update ENTITY set fields = null, fields_digest = null where key = 'croesus'");
        sql("update \"%s\".projection set writer = 0"
                .formatted(MESH.config().topics().mesh()));
        await().atMost(Operator.PATIENCE).until(() -> sql(read).equals(expected));
    }

    @Test
    void anExportCarriesTheFieldsAndAnImportRefusesChangedOnes() throws IOException {
        found("Elk", 2);
        Path file = temp.resolve("elk.jsonl");
        OPERATOR.text("export", file, "--key", "Elk1", "--fields");
        assertThat(Json.MAPPER.readTree(file.toFile()).path("fields"))
                .hasToString("{\"gold\":1,\"guild\":\"Elk\",\"stats\":{\"level\":1}}");
        OPERATOR.text("import", file, "--dry-run");

        Files.writeString(file, Files.readString(file).replace("\"gold\":1", "\"gold\":2"));
        assertThat(OPERATOR.refusal("import", file, "--dry-run")).contains("not those of the state");
    }

    @Test
    void aBulkEditChangesEachMatchOnceThoughItIsInterrupted() throws IOException {
        found("Bats", 300);
        List<Long> before = goldOf("Bats");
        Path journal = temp.resolve("gift.journal");
        List<Object> gift = List.of(
                "edit",
                "--type",
                "player",
                "--where",
                "guild=Bats",
                "--where",
                "gold>=20",
                "gold+=1000",
                "--journal",
                journal);

        assertThat(OPERATOR.text(with(gift, "--dry-run"))).contains("280 entities match", "gold: 100 -> 1100");
        assertThat(OPERATOR.run(gift.toArray()).err()).contains("pass --yes");
        assertThat(goldOf("Bats")).isEqualTo(before);

        assertThat(OPERATOR.text(with(gift, "--yes"))).contains("Edited 280 entities");
        List<Long> after =
                before.stream().map(gold -> gold >= 20 ? gold + 1_000 : gold).toList();
        assertThat(goldOf("Bats")).isEqualTo(after);

        String noted = Files.readString(journal);
        Files.writeString(journal, noted.replaceFirst("\"world\":\"", "$0staging"));
        assertThat(OPERATOR.refusal("edit", "--resume", journal)).contains("another world");
        // As if it had been killed while it noted the end of its last batch.
        Files.writeString(journal, noted.substring(0, noted.length() - 30));
        assertThat(OPERATOR.text("edit", "--resume", journal)).contains("Edited 280 entities");
        // And as if the service had forgotten that batch too.
        Files.writeString(
                journal,
                noted.substring(0, noted.lastIndexOf("{\"begun\":null"))
                        + noted.lines()
                                .filter(line -> line.startsWith("{\"begun\":["))
                                .reduce((a, b) -> b)
                                .orElseThrow()
                                .replaceFirst("\"atMs\":\\d+", "\"atMs\":0")
                        + "\n");
        north.submit(worker -> worker.saveNow(worker.find("Bats90").orElseThrow(), "play"))
                .join();
        assertThat(OPERATOR.run("edit", "--resume", journal).out()).containsPattern("Bats90 +unknown");
        assertThat(goldOf("Bats")).isEqualTo(after);
    }

    @Test
    void aRecordThatAwaitsAnUpgradeIsToldOfAndEditedOnlyByItsVersion() {
        saveUp(north, SAVER, "late", 50);
        QueryPage rich = client.query(EntityQuery.of("saver").where("gold", AT_LEAST, 10));
        assertThat(rich.rows()).extracting(Row::key).containsExactly("late");
        assertThat(rich.notUpgraded()).isOne();
        assertThat(OPERATOR.run("list", "--type", "saver", "--sort", "gold").err())
                .contains("At least 1 entities of the type are not yet upgraded");

        List<Object> gift = List.of("edit", "--type", "saver", "gold+=1", "--yes");
        Cli all = OPERATOR.run(with(gift, "--journal=" + temp.resolve("all.journal")));
        assertThat(all.exit()).isOne();
        assertThat(all.out()).contains("Edited 1 entities").containsPattern("early +failed +not yet upgraded");
        assertThat(OPERATOR.refusal("edit", "early", "gold+=1")).contains("not yet upgraded", "--if-version");
        assertThat(OPERATOR.field("early", "Player.gold").asLong()).isEqualTo(5);
        assertThat(OPERATOR.field("late", "Player.gold").asLong()).isEqualTo(51);

        OPERATOR.text(with(gift, "--where=.typeVersion=1", "--journal=" + temp.resolve("old.journal")));
        assertThat(north.submit(worker -> worker.claim(SAVER, "early", Player::new))
                        .join()
                        .gold)
                .isEqualTo(600);
    }

    @Test
    void aBulkEditRefusesWhatItCannotDo() {
        found("Cod", 3);
        assertThat(OPERATOR.refusal("edit", "--type", "player", "glod=1", "--yes"))
                .contains("no field glod");
        assertThat(OPERATOR.refusal("edit", "--type", "player", "gold=lots", "--yes"))
                .contains("is of type long");
        assertThat(OPERATOR.refusal("edit", "--type", "player", "Cod1", "gold=1", "--yes"))
                .contains("'Cod1' is not FIELD=VALUE");
        assertThat(OPERATOR.refusal("edit", "Cod1", "gold=9", "--dry-run")).contains("with a filter");
        assertThat(OPERATOR.refusal("edit", "--resume", temp.resolve("world.yaml")))
                .contains("no journal");
        OPERATOR.text("edit", "Cod1", "guild=007");
        assertThat(goldOf("007")).containsExactly(1L);
    }

    @Test
    void aRouteNamesTheHolderOrTheContainersOwnerOrWhoHasRoom() {
        Player ada =
                south.submit(worker -> worker.claim(PLAYER, "ada", Player::new)).join();
        south.submit(Worker::flush).join();
        assertThat(client.route("ada")).isEqualTo(new Route("south", "south:7777", Route.Reason.HOLDER));

        south.submit(worker -> worker.release(ada)).join();
        OPERATOR.text("edit", "ada", ".containerId=hall");
        ServiceClient http = new ServiceClient(MESH.url(), MESH.adminToken());
        http.post("/api/containers/pin", Map.of("containerId", "hall", "workerId", "north"));
        Route inTheHall = new Route("north", "north:7777", Route.Reason.CONTAINER);
        await().atMost(Operator.PATIENCE).until(() -> client.route("ada").equals(inTheHall));
        assertThat(client.route("newcomer", "hall")).isEqualTo(inTheHall);

        south.submit(worker -> worker.claim(PLAYER, "horse", Player::new)).join();
        south.submit(Worker::flush).join();
        StoredEntity rider = RecordJson.read(
                RecordJson.MAPPER.valueToTree(Map.of("key", "rider", "carrierKey", "horse", "owned", true)), 0);
        assertThat(StoreClient.of(MESH.url(), MESH.adminToken()).save(List.of(rider)))
                .isEmpty();
        assertThat(client.route("rider")).isEqualTo(new Route("south", "south:7777", Route.Reason.CARRIER));

        for (String worker : List.of("north", "south")) {
            http.post("/api/workers/cordon", Map.of("workerId", worker));
            await().atMost(Operator.PATIENCE)
                    .until(() -> !client.route("newcomer").workerId().equals(worker));
            http.post("/api/workers/uncordon", Map.of("workerId", worker));
        }
        assertThat(client.route("newcomer").reason()).isEqualTo(Route.Reason.LEAST_LOADED);
    }

    private static Object[] with(List<Object> arguments, String... more) {
        return Stream.concat(arguments.stream(), Stream.of(more)).toArray();
    }
}
