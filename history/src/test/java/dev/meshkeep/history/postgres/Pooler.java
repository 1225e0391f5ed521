package dev.meshkeep.history.postgres;

import dev.meshkeep.embedded.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** PgBouncer in transaction mode. It resets the session after each transaction, so nothing works there by luck. */
final class Pooler implements AutoCloseable {
    private final int port = Loopback.freePort();
    private final URI database;
    private final Process process;

    Pooler(String jdbcUrl, Path folder) throws IOException {
        database = URI.create(jdbcUrl.substring("jdbc:".length()));
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%s %s
                [pgbouncer]
                listen_addr = %1$s
                listen_port = %s
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                server_reset_query_always = 1
                """.formatted(
                        Loopback.HOST, database.getPort(), database.getQuery().replace('&', ' '), port));
        List<String> command = new ArrayList<>(List.of("pgbouncer", "--quiet", settings.toString()));
        // Debian keeps it off a user's PATH, and it refuses to run as root.
        if (Files.exists(Path.of("/usr/sbin/pgbouncer"))) command.set(0, "/usr/sbin/pgbouncer");
        if ("root".equals(System.getProperty("user.name"))) command.add("--user=nobody");
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Before 1.21, PgBouncer cannot keep prepared statements. */
    String url() {
        return "jdbc:postgresql://%s:%s%s?prepareThreshold=0".formatted(Loopback.HOST, port, database.getPath());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
