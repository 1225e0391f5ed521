package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.cache.RemoteCache;
import dev.meshkeep.cache.store.ObjectStore;
import dev.meshkeep.embedded.ChildJvm;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.embedded.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** GET throughput of the cache, of a SQL blob in SQLite and in Postgres, and of nginx, taking turns in one run. */
final class ReadBench {
    static final int CONNECTIONS = 8;

    private static final int ROUNDS = 3;
    /** The first fits into the cache's heap, and the second is four times too large. */
    private static final List<ObjectSet> SETS = List.of(
            new ObjectSet(4 << 10, 1000),
            new ObjectSet(4 << 10, 16_000),
            new ObjectSet(1 << 20, 64),
            new ObjectSet(32 << 20, 4));

    /** For each set. They take different paths through the Java servers, and each has to be compiled. */
    private static final List<Integer> WARM_UP_ROUNDS = List.of(6, 4, 4, 1);

    /** Requests per second, each the median of the rounds. {@code timesSqlBlob} is against the faster database. */
    record Row(
            int objectBytes,
            int objects,
            double meshkeep,
            double sqliteBlob,
            double postgresBlob,
            double nginx,
            double timesSqlBlob,
            double timesNginx) {}

    private final Path folder;
    private final Duration round;
    private final Consumer<String> progress;
    private final String token = Secrets.generate();

    ReadBench(Path folder, Duration round, Consumer<String> progress) {
        this.folder = folder;
        this.round = round;
        this.progress = progress;
    }

    List<Row> run() throws IOException, SQLException, InterruptedException {
        Path files = Files.createDirectories(folder.resolve("files"));
        try (Nginx nginx = new Nginx(folder, "files");
                PostgresServer postgres = PostgresServer.start(Map.of("shared_buffers", "512MB"))) {
            progress.accept("Storing the objects");
            String sqliteUrl = "jdbc:sqlite:" + folder.resolve("blobs.db")
                    + "?journal_mode=WAL&synchronous=NORMAL&mmap_size=1000000000";
            String postgresUrl = postgres.createDatabase();
            fill(sqliteUrl, "BLOB");
            fill(postgresUrl, "bytea");
            for (ObjectSet set : SETS) {
                set.storeIn(ObjectStore.files(files));
            }
            ProcessBuilder command = ChildJvm.command(List.of("-Xmx2g"), ReadServer.class)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            command.environment()
                    .putAll(Map.of(
                            ReadServer.FOLDER, files.toString(),
                            ReadServer.TOKEN, token,
                            ReadServer.SQLITE_URL, sqliteUrl,
                            ReadServer.POSTGRES_URL, postgresUrl));
            try (ChildJvm server = ChildJvm.start(command)) {
                String ports = server.process().inputReader().readLine();
                if (ports == null) {
                    throw new IOException("the benchmark's server did not start");
                }
                int[] port = Arrays.stream(ports.split(" "))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                List<Row> rows = new ArrayList<>();
                for (ObjectSet set : SETS) {
                    rows.add(measure(set, port[0], port[1], nginx.port(), files));
                }
                return rows;
            }
        }
    }

    private static void fill(String jdbcUrl, String blobType) throws SQLException {
        try (Connection database = DriverManager.getConnection(jdbcUrl);
                Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE blob_cache (key TEXT PRIMARY KEY, checksum TEXT, bytes " + blobType + ")");
            for (ObjectSet set : SETS) {
                set.storeIn(database);
            }
            // So that nothing is still being written while reads are measured.
            statement.execute(blobType.equals("bytea") ? "CHECKPOINT" : "PRAGMA wal_checkpoint(TRUNCATE)");
        }
    }

    private Row measure(ObjectSet set, int port, int blobPort, int nginxPort, Path files) throws IOException {
        progress.accept("Reading objects of " + set.objectBytes() + " bytes");
        checkBytes(set, port);
        GetLoad nginx = sameFiles(set, nginxPort, files);
        List<GetLoad> contenders = List.of(
                byKey(set, port, "/cache/"),
                byKey(set, blobPort, "/sqlite/"),
                byKey(set, blobPort, "/postgres/"),
                nginx);
        Duration warmUp = round.multipliedBy(WARM_UP_ROUNDS.get(SETS.indexOf(set)));
        double[][] rates = new double[contenders.size()][ROUNDS + 1];
        for (int turn = 0; turn <= ROUNDS; turn++) {
            for (int i = 0; i < contenders.size(); i++) {
                rates[i][turn] = contenders
                        .get(i)
                        .run(CONNECTIONS, turn == 0 && !contenders.get(i).equals(nginx) ? warmUp : round);
            }
        }
        double[] median = Arrays.stream(rates)
                .mapToDouble(turns -> Arrays.stream(turns).skip(1).sorted().toArray()[ROUNDS / 2])
                .toArray();
        return new Row(
                set.objectBytes(),
                set.count(),
                median[0],
                median[1],
                median[2],
                median[3],
                median[0] / Math.max(median[1], median[2]),
                median[0] / median[3]);
    }

    private void checkBytes(ObjectSet set, int port) throws IOException {
        String key = set.keys().get(0);
        RemoteCache client = new RemoteCache("127.0.0.1:" + port, token, set.objectBytes(), Duration.ofMinutes(1));
        if (!Arrays.equals(client.get(key).orElse(null), set.bytesOf(key))) {
            throw new IllegalStateException("the cache did not return the bytes of " + key);
        }
    }

    private GetLoad byKey(ObjectSet set, int port, String prefix) {
        return new GetLoad(port, token, set.keys().stream().map(prefix::concat).toList(), set.objectBytes());
    }

    /** nginx sends the store's own files, each of which has a short header before the object. */
    private GetLoad sameFiles(ObjectSet set, int port, Path files) throws IOException {
        try (Stream<Path> found = Files.find(
                files,
                Integer.MAX_VALUE,
                (file, about) -> about.isRegularFile() && about.size() / 1024 == set.objectBytes() / 1024)) {
            List<Path> paths = found.limit(set.count()).toList();
            List<String> urls =
                    paths.stream().map(file -> "/" + files.relativize(file)).toList();
            return new GetLoad(port, token, urls, Files.size(paths.get(0)));
        }
    }
}
