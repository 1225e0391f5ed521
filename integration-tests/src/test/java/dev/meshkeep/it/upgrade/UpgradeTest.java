package dev.meshkeep.it.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.client.StoreClient;
import dev.meshkeep.it.Cli;
import dev.meshkeep.it.Infrastructure;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.testkit.LocalMesh;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Worker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Opens what each release wrote with {@link FixtureWriter}. */
@ParameterizedClass
@MethodSource("releases")
class UpgradeTest {
    @Parameter
    private Path release;

    @TempDir
    private Path root;

    static List<Path> releases() throws IOException {
        return filesIn(Path.of("src/test/resources/releases"), ".tar.gz");
    }

    @BeforeEach
    void unpack() throws Exception {
        // Kafka's indexes are sparse files of 10 MB.
        Process tar = new ProcessBuilder("tar", "-xmof", release.toString(), "-C", root.toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(tar.getInputStream().readAllBytes(), UTF_8);
        assertThat(tar.waitFor()).as(said).isZero();
    }

    @ParameterizedTest
    @CsvSource({"stopped, files", "killed, postgres"})
    void aDataFolderWithItsDatabaseAndCacheOpensWhole(String end, String cacheStore) throws Exception {
        Path folder = root.resolve(end);
        Path data = folder.resolve("data");
        String database = Infrastructure.database();
        execute(database, Files.readString(folder.resolve("database.sql")).replaceAll("(?m)^\\\\.*", ""));
        makeRecent(data, database);
        String trade = "select string_agg(key || xmin, ' ' order by key) from meshkeep.history"
                + " where atomic_save ->> 'id' = 'trade:42'";
        String tradeRows = execute(database, trade);

        try (Service service = Service.start(Settings.of(Map.of(
                "data", data.toString(),
                "port", "0",
                "kafka-port", "0",
                "world", folder.resolve("world.yaml").toString(),
                "database", database,
                "database.history", "3650d",
                "history-window", "3650d",
                "reads", "postgres",
                "cache.store", cacheStore,
                "cache.expiry", "0")))) {
            assertThat(service.awaitReady(OldGame.PATIENCE)).isTrue();
            try (OldGame game = new OldGame(Worker.builder(data.resolve("client.properties")))) {
                assertWhole(game, folder);
                assertCached(game);
                playOn(game);
                assertSameKeys(StoreClient.of(service.url(), service.adminToken()), game);
            }
            assertThat(execute(database, trade))
                    .as("rows that were not written again")
                    .isEqualTo(tradeRows)
                    .contains("bob");
            for (String source : List.of("kafka", "postgres")) {
                Cli history = Cli.run("history", "player:bob", "--source=" + source, "--data=" + data);
                assertThat(history.out()).as(history.err()).contains("trade:42", "after the upgrade", "500");
            }
        }
    }

    @Test
    void aSnapshotFillsANewMesh() throws IOException {
        Path folder = root.resolve("stopped");
        Path snapshot = filesIn(folder.resolve("data/snapshots"), ".avro").get(0);
        try (RealMesh mesh =
                Infrastructure.mesh().with("world", folder.resolve("world.yaml").toString())) {
            Cli imported = Cli.run(
                    "import", snapshot.toString(), "--data=" + mesh.start().dataFolder());
            assertThat(imported.exit()).as(imported.err()).isZero();
            try (OldGame game = new OldGame(Worker.builder(mesh.config()))) {
                assertWhole(game, folder);
            }
        }
    }

    @Test
    void aLocalMeshFolderOpensWhole() throws IOException {
        Path folder = root.resolve("local");
        try (LocalMesh local =
                        LocalMesh.builder().world(folder.resolve("world.yaml")).inFolder(folder.resolve("saves"));
                OldGame game = new OldGame(local.worker())) {
            assertWhole(game, folder);
            assertCached(game);
            playOn(game);
        }
    }

    private static void assertWhole(OldGame game, Path folder) throws IOException {
        List<String> expected = Files.readAllLines(folder.resolve("expected.txt"));
        for (String line : expected) {
            String key = line.substring(0, line.indexOf('\t'));
            if (key.startsWith("player:")) {
                game.result(game.mesh.claim(OldGame.PLAYER, key, OldGame.Player::new));
            } else if (line.contains("[stowed")) {
                assertThat(game.here).doesNotContainKey(key);
                game.result(game.mesh.unstow(OldGame.SHIP, key, Place.in("harbour")));
            }
        }
        assertThat(game.troubles).isEmpty();
        assertThat(game.here.values().stream().map(game::describe))
                .hasSize(25)
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(game.result(game.mesh.peek("sunk"))).as("what was deleted").isEmpty();
        assertThat(game.result(game.mesh.container("market").orElseThrow().seedOnce("stalls", again -> {})))
                .as("whether the market was seeded again")
                .isFalse();
    }

    private static void assertCached(OldGame game) {
        assertThat(game.result(game.mesh.cache().tryGet(OldGame.CACHED_KEY)).orElseThrow())
                .isEqualTo(OldGame.CACHED);
    }

    private static void playOn(OldGame game) {
        OldGame.Player bob = (OldGame.Player) game.here.get("player:bob");
        bob.gold++;
        game.result(game.mesh.saveNow(bob, "after the upgrade"));
    }

    private static void assertSameKeys(WorldReader stored, OldGame game) {
        List<String> keys = new ArrayList<>();
        stored.forEach(Filter.ALL, entity -> keys.add(entity.key()));
        assertThat(keys)
                .filteredOn(key -> !key.startsWith("seed:"))
                .containsExactlyInAnyOrderElementsOf(game.here.keySet());
    }

    /**
     * A copy that has lain for a day is built again from Kafka, and the test would never read it. So their times say
     * that the release stopped just now, as it has in an upgrade. Nothing else is touched.
     */
    private static void makeRecent(Path data, String database) throws IOException, SQLException, RocksDBException {
        long nowMs = System.currentTimeMillis();
        execute(database, "update meshkeep.projection set synced_at_ms = " + nowMs);
        List<Path> stores = filesIn(data.resolve("state"), "/store/CURRENT");
        assertThat(stores).hasSize(2);
        byte[] checkpointedAt = "mtime".getBytes(UTF_8);
        for (Path store : stores) {
            try (RocksDB rocks = RocksDB.open(store.getParent().toString())) {
                assertThat(rocks.get(checkpointedAt)).isNotNull();
                rocks.put(
                        checkpointedAt,
                        ByteBuffer.allocate(Long.BYTES).putLong(nowMs).array());
            }
        }
    }

    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    /** Gives the first value of a query. */
    private static String execute(String database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(database);
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) return "";
            try (ResultSet rows = statement.getResultSet()) {
                return rows.next() ? rows.getString(1) : "";
            }
        }
    }
}
