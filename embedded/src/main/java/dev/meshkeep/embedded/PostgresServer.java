package dev.meshkeep.embedded;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A throwaway server, from the PostgreSQL that is installed on this machine. It listens on loopback, wants a
 * generated password, and is removed with its data when it is closed or this JVM ends.
 */
public final class PostgresServer implements AutoCloseable {
    /** The setting that opens a Unix socket in the {@link #socketFolder}, with the value "." for that. */
    public static final String SOCKET_FOLDERS = "unix_socket_directories";

    private static final String USER = "meshkeep";
    private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

    private final Path programs = findPrograms();
    private final int port = Loopback.freePort();
    private final String password = Secrets.generate();
    private final AtomicInteger databases = new AtomicInteger();
    private final Path folder;
    private final Janitor janitor;
    private final boolean hasSocket;

    private PostgresServer(Map<String, String> settings) throws IOException {
        hasSocket = settings.containsKey(SOCKET_FOLDERS);
        folder = Files.createTempDirectory("meshkeep-postgres");
        List<String> arguments = new ArrayList<>(List.of(folder.toString()));
        arguments.addAll(stopCommand());
        janitor = Janitor.atExit("folder=$1; shift; cd /; \"$@\"; rm -rf \"$folder\"", arguments);

        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        if (IS_ROOT) {
            Programs.run(List.of("chown", "-R", "nobody", folder.toString()));
        }
        Programs.run(command(
                "initdb",
                "--no-sync",
                "--no-locale",
                "-EUTF8",
                "-Ascram-sha-256",
                "-U" + USER,
                "--pwfile=" + passwordFile));
        List<String> lines = new ArrayList<>(
                List.of("port=" + port, "listen_addresses='" + Loopback.HOST + "'", SOCKET_FOLDERS + "=''"));
        settings.forEach((name, value) -> lines.add("%s='%s'".formatted(name, value.replace("'", "''"))));
        Files.write(folder.resolve("data/postgresql.conf"), lines, StandardOpenOption.APPEND);
        restart();
    }

    /** Starts a server with PostgreSQL's defaults, fsync among them, and the given lines of postgresql.conf. */
    public static PostgresServer start(Map<String, String> settings) {
        try {
            return new PostgresServer(settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One server for all the tests of this JVM, without fsync. Do not stop or close it. */
    public static PostgresServer shared() {
        return Shared.SERVER;
    }

    /** Creates an empty database, and returns its JDBC URL, with the user and password in it. */
    public String createDatabase() {
        String name = "db" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(jdbcUrl("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        } catch (SQLException e) {
            throw new IllegalStateException("cannot create a database: " + e.getMessage(), e);
        }
        return jdbcUrl(name);
    }

    /** The command for one of PostgreSQL's client programs, logged in to the database that was created last. */
    public ProcessBuilder client(String program, List<String> arguments) {
        ProcessBuilder command = new ProcessBuilder(programs.resolve(program).toString());
        command.command().addAll(arguments);
        // The user's own settings could lead it to a server that matters.
        command.environment().keySet().removeIf(name -> name.startsWith("PG"));
        command.environment()
                .putAll(Map.of(
                        "PGHOST",
                        hasSocket ? socketFolder().toString() : Loopback.HOST,
                        "PGPORT",
                        Integer.toString(port),
                        "PGUSER",
                        USER,
                        "PGPASSWORD",
                        password,
                        "PGDATABASE",
                        "db" + databases.get()));
        return command;
    }

    public Path socketFolder() {
        return folder.resolve("data");
    }

    public int port() {
        return port;
    }

    /** Stops the server as a crash would. The data stays. */
    public void stop() {
        Programs.run(stopCommand());
    }

    /** Starts a stopped server again, on the same port. */
    public void restart() {
        Programs.run(command("pg_ctl", "start", "--wait", "--log=" + folder.resolve("log")));
    }

    @Override
    public void close() {
        janitor.runNow();
    }

    private String jdbcUrl(String database) {
        return "jdbc:postgresql://%s:%s/%s?user=%s&password=%s"
                .formatted(Loopback.HOST, port, database, USER, password);
    }

    private List<String> stopCommand() {
        return command("pg_ctl", "stop", "--wait", "--mode=immediate");
    }

    private List<String> command(String program, String... arguments) {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=" + folder.resolve("data")));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Debian keeps the server's programs off the PATH, in a folder for each version. */
    private static Path findPrograms() {
        File[] versions = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        String path = System.getenv().getOrDefault("PATH", "");
        return Stream.concat(
                        Arrays.stream(versions)
                                .sorted(Comparator.reverseOrder())
                                .map(v -> v.toPath().resolve("bin")),
                        Arrays.stream(path.split(File.pathSeparator)).map(Path::of))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst()
                .orElseThrow(() -> new UncheckedIOException(new FileNotFoundException(
                        "PostgreSQL's server is not installed (on Debian: apt-get install postgresql)")));
    }

    private static final class Shared {
        static final PostgresServer SERVER = start(Map.of("fsync", "off"));
    }
}
