package dev.meshkeep.it.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.history.snapshot.SnapshotReader;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.ops.cli.ServiceClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator's commands on a world that is being played. */
class LiveToolsTest {
    private static final String DATABASE = Infrastructure.database();
    private static final RealMesh MESH = Infrastructure.mesh()
            .with("database", DATABASE)
            .with("read-token", "reader")
            .with("worker-token", "worker");
    private static final Operator OPERATOR = new Operator(MESH);

    @TempDir
    static Path temp;

    private static Bank bank;

    @BeforeAll
    static void start() throws IOException {
        String world = Stream.of("hall", "vault", "market")
                .map(id -> "  - {id: %s, center: [0, 0, 0], size: 64}\n".formatted(id))
                .collect(Collectors.joining("", "containers:\n", ""));
        MESH.with("world", Files.writeString(temp.resolve("world.yaml"), world).toString())
                .start();
        bank = new Bank(MESH.config());
    }

    @AfterAll
    static void stop() {
        bank.close();
        MESH.close();
    }

    @Test
    void readsShowFieldsByNameAndType() {
        String key = bank.open("market", 41);
        assertThat(OPERATOR.text("get", key)).containsPattern("gold +int +41").containsPattern("containerId +market");
        assertThat(OPERATOR.text("list", "--container", "market")).contains(key, "gold=41");
        assertThat(OPERATOR.text("count", "--container", "market")).isEqualTo("1\n");
        assertThat(OPERATOR.refusal("get", "nobody")).contains("there is no entity nobody");
    }

    @Test
    void anEditOfVersion7ConflictsWithTheHoldersVersion8() {
        String key = bank.open("hall", 0);
        for (int version = 2; version <= 7; version++) bank.earn(key, 1, "");
        assertThat(OPERATOR.refusal("delete", key, "--if-version", 7)).contains("a worker holds");
        bank.earn(key, 1, "");

        assertThat(OPERATOR.refusal("edit", key, "gold=500", "--if-version", 7, "--force"))
                .contains("at version 8, not 7");
        assertThat(OPERATOR.refusal("delete", key, "--if-version", 7, "--force"))
                .contains("at version 8, not 7");
        assertThat(OPERATOR.field(key, "gold").asInt()).isEqualTo(7);
    }

    @Test
    void aForcedEditKeepsWhatTheWorkerHadNotSavedYet() {
        String key = bank.open("hall", 10);
        bank.earnQuietly(key, 5);
        OPERATOR.text("edit", key, "owner=007", "--force", "--reason", "ticket 12");

        bank.awaitAlive(key, purse -> purse.owner.equals("007") && purse.gold == 15);
        assertThat(OPERATOR.refusal("edit", key, "gold=lots", "--force")).contains("gold is of type int");
        assertThat(OPERATOR.refusal("edit", key, "gold=3000000000", "--force")).contains("gold is of type int");
        assertThat(OPERATOR.refusal("edit", key, "glod=1", "--force")).contains("no field glod");
        assertThat(OPERATOR.refusal("edit", key, ".epoch=1", "--force")).contains("no editable field epoch");
        assertThat(new ServiceClient(MESH.url(), MESH.adminToken())
                        .get("/api/tools/audit")
                        .toString())
                .contains(key + ", forced: ticket 12");
    }

    @Test
    void nullResetsNoFieldAndARemovalIsAskedForByName() {
        bank.logIn("nan");
        bank.earn("nan", 70, "");
        bank.logOut("nan");
        ServiceClient admin = new ServiceClient(MESH.url(), MESH.adminToken());

        assertThatThrownBy(() -> admin.post("/api/tools/edit", typed("{'key':'nan','fields':{'gold':null}}")))
                .hasMessageContainingAll("gold cannot be null", "\"remove\"");
        assertThat(OPERATOR.refusal("edit", "nan", "owner=null")).contains("owner cannot be null", "--remove");
        assertThat(OPERATOR.refusal("edit", "nan", ".position=null")).contains("position cannot be null");
        assertThat(OPERATOR.refusal("edit", "--type", "player", "--where", ".key=nan", "gold=null", "--yes"))
                .contains("gold cannot be null");
        assertThat(OPERATOR.refusal("edit", "nan", "gold=1", "--remove", "gold"))
                .contains("both changes gold");
        assertThat(OPERATOR.refusal("edit", "nan", "--remove", "gold", "--seen", "gold=1"))
                .contains("gold is now 70");
        assertThat(OPERATOR.field("nan", "gold").asInt()).isEqualTo(70);

        OPERATOR.text("edit", "nan", "--remove", "gold");
        OPERATOR.text(
                "edit",
                "--type",
                "player",
                "--where",
                ".key=nan",
                "--remove",
                "bag",
                "--yes",
                "--journal",
                temp.resolve("nan.journal"));
        assertThat(OPERATOR.json("get", "nan").path("fields").findValuesAsText("name"))
                .containsExactly("owner");
        OPERATOR.text("edit", "nan", "gold=3", "--seen", "gold=null");
        assertThat(OPERATOR.field("nan", "gold").asInt()).isEqualTo(3);
    }

    @Test
    void releaseBringsBackWhatWasSetAsideAndNothingElse() {
        String key = bank.open("hall", 21);
        assertThat(OPERATOR.refusal("release", key)).contains(key + " is not set aside");
        assertThat(OPERATOR.refusal("release", "nobody")).contains("there is no entity nobody");
        bank.cursed.add(key);
        bank.logOut(key);
        OPERATOR.text("edit", key, "owner=ada");
        await().atMost(Operator.PATIENCE)
                .until(() -> OPERATOR.run("status").out().contains(key + " in hall")
                        && !OPERATOR.json("get", key).path("record").has("holder"));

        bank.cursed.clear();
        assertThat(OPERATOR.text("release", key)).startsWith("Released " + key);

        bank.awaitAlive(key, purse -> purse.gold == 21 && purse.owner.equals("ada"));
        await().atMost(Operator.PATIENCE)
                .until(() -> !OPERATOR.run("status").out().contains(key));
    }

    @Test
    void historyNamesTheSaverTheReasonAndTheTradeInBothStores() {
        String alice = bank.open("hall", 100);
        String bob = bank.open("hall", 0);
        bank.earn(alice, 20, "quest");
        bank.pay("trade:1", alice, bob, 30);
        await().atMost(Operator.PATIENCE)
                .until(() ->
                        OPERATOR.json("history", alice).path("source").asText().equals("postgres"));

        for (String source : List.of("kafka", "postgres")) {
            assertThat(OPERATOR.text("history", alice, "--source", source))
                    .containsPattern("teller +trade:1 with " + bob + " +gold: 120 -> 90")
                    .containsPattern("teller +quest +gold: 100 -> 120");
        }
    }

    @Test
    void aRollbackIsADryRunThatNamesPartnersAndThenReachesLiveEntities() {
        String robbed = bank.open("vault", 100);
        String burnt = bank.open("vault", 7);
        String fence = bank.open("hall", 0);
        long before = OPERATOR.mark();
        bank.pay("heist", robbed, fence, 60);
        bank.destroy(burnt);
        String planted = bank.open("vault", 1);
        long epoch = OPERATOR.json("get", robbed).at("/record/epoch").asLong();

        assertThat(OPERATOR.keys("replay", "--at", before, "--container", "vault"))
                .containsExactlyInAnyOrder(robbed, burnt);
        assertThat(OPERATOR.text("replay", "--at", before, "--key", robbed)).containsPattern("gold +int +100");
        assertThat(OPERATOR.text("rollback", "--container", "vault", "--to", before))
                .containsPattern("heist +%s +%s".formatted(robbed, fence))
                .contains("restore: 1, recreate: 1, delete: 1", "Nothing was changed");
        assertThat(OPERATOR.field(robbed, "gold").asInt()).isEqualTo(40);

        OPERATOR.text("rollback", "--container", "vault", "--to", before, "--confirm", "--partners", "ignore");
        bank.awaitAlive(robbed, purse -> purse.gold == 100);
        bank.awaitAlive(burnt, purse -> purse.gold == 7);
        bank.awaitGone(planted);
        assertThat(OPERATOR.json("get", robbed).at("/record/epoch").asLong()).isGreaterThan(epoch);
        assertThat(OPERATOR.field(fence, "gold").asInt()).isEqualTo(60);
        assertThat(OPERATOR.text("history", robbed, "--source", "postgres")).contains("rollback to");
        String unconfirmed = "select key from \"%s\".unconfirmed_rollback"
                .formatted(MESH.config().topics().mesh());
        await().atMost(Operator.PATIENCE)
                .until(() -> Operator.query(DATABASE, unconfirmed).isEmpty());
    }

    @Test
    void cargoIsSetDownByADeleteAndReturnsWithARollback() throws IOException {
        OPERATOR.save(
                "{'key':'ship','containerId':'sea','position':[100,0,0]}",
                "{'key':'truck','carrierKey':'ship','position':[1,0,0]}",
                "{'key':'crate','carrierKey':'truck'}");
        long before = OPERATOR.mark();
        assertThat(OPERATOR.refusal("edit", "ship", ".carrierKey=crate")).contains("its own cargo");
        assertThat(OPERATOR.text("get", "ship")).containsPattern("cargo +truck");

        assertThat(OPERATOR.text("delete", "ship")).contains("Set down truck");
        assertThat(OPERATOR.text("get", "truck")).contains("sea", "[101.0,0.0,0.0]");
        OPERATOR.text("delete", "crate");

        OPERATOR.text("rollback", "--key", "ship", "--to", before, "--confirm");
        assertThat(OPERATOR.keys("list", "--carrier", "ship")).containsExactly("truck");
        assertThat(OPERATOR.keys("list", "--carrier", "truck")).containsExactly("crate");
    }

    @Test
    void anActionIsInTheAuditTrailBeforeItIsOver() throws IOException {
        Path trail = MESH.dataFolder().resolve("audit.jsonl");
        ServiceClient.Upload brokenOff = out -> {
            out.write(0);
            out.flush();
            await().atMost(Operator.PATIENCE)
                    .until(() -> Files.exists(trail) && Files.readString(trail).contains("import?replace=true"));
            throw new IOException("killed");
        };
        assertThatThrownBy(() -> new ServiceClient(MESH.url(), MESH.adminToken())
                        .post("/api/tools/import?replace=true", brokenOff))
                .hasMessageContaining("killed");
        assertThat(Files.readString(trail)).containsPattern("import\\?replace=true.*\"status\":102");
    }

    @Test
    void neitherArgumentsNorNumbersDependOnTheLocale() throws Exception {
        OPERATOR.save("{'key':'zoe'}");
        assertThat(inLocaleC("edit zoe .name=$'Zo\\xc3\\xab'")).contains("version 2");
        assertThat(inLocaleC("edit zoe .name=$'Zo\\xeb'")).contains("argument 3 could not be read as UTF-8");
        assertThat(inLocaleC("get zoe")).contains("Zo\u00eb");

        assertThat(inLocaleC("replay --at now --limit 1"))
                .doesNotContainPattern("[\u0660-\u0669]")
                .containsPattern("\\d+ entit");
    }

    /** All that the launcher prints, on a machine with no locale and a JVM that would count in Arabic. */
    private static String inLocaleC(String arguments) throws IOException {
        ProcessBuilder shell = new ProcessBuilder(
                        "bash", "-c", "../ops/src/dist/bin/meshkeep " + arguments + " --data " + MESH.dataFolder())
                .redirectErrorStream(true);
        shell.environment()
                .putAll(Map.of(
                        "LC_ALL",
                        "C",
                        "JAVA_OPTS",
                        "-Duser.language=ar -Duser.country=EG -XX:TieredStopAtLevel=1",
                        "MESHKEEP_CLASSPATH",
                        System.getProperty("java.class.path")));
        return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aTimeOutsideWhatIsKeptOrWithoutAZoneIsRefused() {
        assertThat(OPERATOR.refusal("replay", "--at", "3d ago"))
                .contains("outside what is kept", "kafka keeps it since");
        assertThat(OPERATOR.refusal("replay", "--at", "2999-01-01 00:00 +02:00"))
                .contains("2998-12-31T22:00:00Z is in the future");
        assertThat(OPERATOR.refusal("replay", "--at", "2020-01-01 10:00")).contains("no time zone");
        assertThat(OPERATOR.refusal("rollback", "--to", "now")).contains("name a key, a container or a scope");
    }

    @Test
    void anErasedEntityLeavesTheStoreTheHistoryAndTheSnapshots() throws Exception {
        String key = bank.open("hall", 13);
        OPERATOR.text("edit", key, "gold+=1", "--reason", "ticket 13");
        OPERATOR.text("rollback", "--key", key, "--to", OPERATOR.mark());
        long before = OPERATOR.mark();
        Path snapshot = Path.of(OPERATOR.json("snapshot").path("file").asText());
        assertThat(keysIn(snapshot)).contains(key);
        assertThat(OPERATOR.refusal("erase", key)).contains("--yes");
        assertThat(OPERATOR.refusal("erase", key + "-misspelt", "--yes")).contains("check its spelling");

        assertThat(OPERATOR.json("erase", key, "--yes").path("goneBy").asLong() - before)
                .isBetween(Duration.ofDays(1).toMillis(), Duration.ofDays(3).toMillis());

        bank.awaitGone(key);
        assertThat(OPERATOR.keys("replay", "--at", before, "--key", key)).isEmpty();
        for (String source : List.of("kafka", "postgres"))
            assertThat(OPERATOR.json("history", key, "--source", source).path("versions"))
                    .isEmpty();
        String rows = "select key from \"%s\".history where key = '%s'"
                .formatted(MESH.config().topics().mesh(), key);
        await().atMost(Operator.PATIENCE)
                .until(() -> !keysIn(snapshot).contains(key)
                        && Operator.query(DATABASE, rows).isEmpty());
        await().atMost(Operator.PATIENCE)
                .untilAsserted(() -> assertThat(MESH.dataFolder().resolve("audit.jsonl"))
                        .content()
                        .contains(Erasures.hashOf(key) + ": ticket 13")
                        .doesNotContain(key));
        assertThat(new ServiceClient(MESH.url(), "reader").get("/api/events").toString())
                .doesNotContain(key);
        // The upkeep has written to the stores' own topics by now.
        bank.earn(bank.open("hall", 1), 1, "");
    }

    @Test
    void onlyAnAdminChangesAnythingAndAMisspeltConditionIsRefused() {
        ServiceClient worker = new ServiceClient(MESH.url(), "worker");
        for (String route : List.of("edit", "delete", "erase", "rollback", "import", "snapshot", "postgres/rebuild")) {
            assertThatThrownBy(() -> worker.post("/api/tools/" + route, Map.of()))
                    .hasMessageContaining("admin role");
        }
        assertThatThrownBy(() -> worker.get("/api/tools/audit")).hasMessageContaining("admin role");
        for (String route : List.of("status", "entities", "history?key=a")) {
            assertThat(new ServiceClient(MESH.url(), "reader")
                            .get("/api/tools/" + route)
                            .isObject())
                    .isTrue();
            assertThatThrownBy(() -> new ServiceClient(MESH.url(), "wrong").get("/api/tools/" + route))
                    .hasMessageContaining("does not know this token");
        }
        ServiceClient admin = new ServiceClient(MESH.url(), MESH.adminToken());
        assertThatThrownBy(() -> admin.post("/api/tools/delete", Map.of("key", "a", "verison", 3)))
                .hasMessageContaining("no field verison");
        assertThatThrownBy(() -> admin.post("/api/tools/delete", Map.of("key", "a", "version", 1.5)))
                .hasMessageContaining("version has the wrong type");
        assertThatThrownBy(() -> admin.post("/api/tools/edit", typed("{'fields':{'gold':1,'gold':2}}")))
                .hasMessageContaining("Duplicate field 'gold'");
        assertThatThrownBy(() -> admin.post("/api/store/query", typed("{'where':[],'where':[]}")))
                .hasMessageContaining("Duplicate field 'where'");
        assertThatThrownBy(() -> admin.post("/api/tools/import", List.of()))
                .hasMessageContaining("not what `meshkeep import` sends");
    }

    private static List<String> keysIn(Path snapshot) {
        List<String> keys = new ArrayList<>();
        SnapshotReader.of(snapshot).forEach(row -> keys.add(row.key()));
        return keys;
    }

    private static ServiceClient.Upload typed(String json) {
        return out -> out.write(json.replace('\'', '"').getBytes(UTF_8));
    }
}
