package dev.meshkeep.lab.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.PostgresServer;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The baselines' PostgreSQL, which is tuned for writes, keeps fsync and is called over a Unix socket. */
public final class TunedPostgres {
    private static final Map<String, String> TUNING = Map.ofEntries(
            Map.entry("shared_buffers", "2GB"),
            Map.entry("wal_buffers", "64MB"),
            // All of it is recycled, and the checkpoints come often enough to fall within a run.
            Map.entry("min_wal_size", "4GB"),
            Map.entry("max_wal_size", "4GB"),
            Map.entry("checkpoint_timeout", "30s"),
            Map.entry(PostgresServer.SOCKET_FOLDERS, "."),
            Map.entry("max_connections", "200"),
            Map.entry("jit", "off"),
            // Left to itself, the planner may read the whole table for each batch.
            Map.entry("enable_seqscan", "off"),
            Map.entry("enable_hashjoin", "off"),
            Map.entry("enable_mergejoin", "off"));

    private TunedPostgres() {}

    public static PostgresServer start() {
        return PostgresServer.start(TUNING);
    }

    /** Creates a database, and gives a JDBC URL that leads there through the socket. */
    public static String createDatabase(PostgresServer server) {
        Path socket = server.socketFolder().resolve(".s.PGSQL." + server.port());
        return "%s&sslmode=disable&prepareThreshold=-1&socketFactory=%s&socketFactoryArg=%s"
                .formatted(
                        server.createDatabase(),
                        UnixSockets.class.getName(),
                        URLEncoder.encode(socket.toString(), UTF_8));
    }

    /** The first number of the result, or 0 for a statement that has none. */
    public static long query(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getLong(1)
                    : 0;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public static UserError failure(SQLException e) {
        return new UserError("PostgreSQL failed: " + e.getMessage(), e);
    }

    /** Runs pgbench to its end, and gives what it said. */
    public static String pgbench(PostgresServer server, List<String> options) {
        try {
            Process process = Janitor.start(server.client("pgbench", options).redirectErrorStream(true));
            String said = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) throw new UserError("pgbench failed: " + said.strip());
            return said;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The number that a pattern's first group finds in what pgbench said. */
    public static double figure(String said, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(said);
        if (!found.find()) throw new UserError("pgbench failed: " + said.strip());
        return Double.parseDouble(found.group(1));
    }
}
