package dev.meshkeep.lab.bench.cache;

import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.server.errors.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** nginx on loopback, tuned for static files, with a worker for each core. */
final class Nginx implements AutoCloseable {
    private static final String CONFIGURATION = """
            user %s;
            pid nginx.pid;
            worker_processes auto;
            events {}
            http {
                access_log off;
                sendfile on;
                tcp_nopush on;
                keepalive_requests 100000000;
                open_file_cache max=10000;
                client_body_temp_path temp;
                proxy_temp_path temp;
                fastcgi_temp_path temp;
                uwsgi_temp_path temp;
                scgi_temp_path temp;
                server {
                    listen 127.0.0.1:%d reuseport;
                    root %s;
                }
            }
            """;

    private final int port = Loopback.freePort();
    private final Janitor stopper;

    /** Serves {@code root}, which is relative to the folder that takes nginx's own files. */
    Nginx(Path folder, String root) throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("nginx.conf"), CONFIGURATION.formatted(System.getProperty("user.name"), port, root));
        List<String> command =
                List.of(program().toString(), "-p", folder.toString(), "-c", "nginx.conf", "-e", "nginx.log");
        // Its own way to stop, since killing the master would leave the workers running.
        stopper = Janitor.atExit("\"$@\" -s stop", command);
        Process launcher = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("nginx.out").toFile())
                .start();
        if (launcher.waitFor() != 0) {
            stopper.dismiss();
            throw new UserError("nginx did not start: "
                    + Files.readString(folder.resolve("nginx.out")).strip());
        }
    }

    static Path program() {
        String path = System.getenv().getOrDefault("PATH", "");
        return Stream.concat(Arrays.stream(path.split(File.pathSeparator, -1)), Stream.of("/usr/sbin"))
                .map(folder -> Path.of(folder, "nginx").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new UserError("this benchmark needs nginx; on Debian, install nginx-light"));
    }

    int port() {
        return port;
    }

    @Override
    public void close() {
        stopper.runNow();
    }
}
