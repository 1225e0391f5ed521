package dev.meshkeep.lab.bench.load;

import dev.meshkeep.embedded.Janitor;
import dev.meshkeep.embedded.Loopback;
import dev.meshkeep.embedded.Secrets;
import dev.meshkeep.lab.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Valkey or Redis with {@code appendfsync always}, and the connections to it. */
public final class ValkeyServer implements AutoCloseable {
    /** It reads only so much from each connection between two fsyncs, so several pipelines beat a deep one. */
    public static final int CONNECTIONS = 8;

    public static final String MISSING = "Valkey is left out: neither valkey-server nor redis-server is on the PATH.";

    /** What is done on a connection, given its number too. */
    public interface Step {
        void run(ValkeyConnection connection, int index) throws IOException;
    }

    private final List<ValkeyConnection> connections = new ArrayList<>();
    private final Process process;

    /** Valkey's server, or else Redis's, if either is on the PATH. */
    public static Optional<Path> findProgram() {
        String[] folders = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
        return Stream.of("valkey-server", "redis-server")
                .flatMap(name -> Arrays.stream(folders).map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** @param compacts whether it rewrites its log as that grows, as it must in the long run */
    public ValkeyServer(Rig rig, Path program, boolean compacts) {
        int port = Loopback.freePort();
        String password = Secrets.generate();
        Path settings = rig.write("valkey.conf", """
                bind %s
                port %d
                requirepass %s
                appendonly yes
                appendfsync always
                auto-aof-rewrite-percentage %d
                auto-aof-rewrite-min-size 1gb
                rdbcompression no
                save ""
                """.formatted(Loopback.HOST, port, password, compacts ? 100 : 0));
        try {
            process = Janitor.start(new ProcessBuilder(program.toString(), settings.toString())
                    .directory(rig.folder().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(rig.folder().resolve("valkey.log").toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        rig.await(program + " to listen", () -> connects(port, password));
    }

    private boolean connects(int port, String password) {
        try {
            while (connections.size() < CONNECTIONS) connections.add(new ValkeyConnection(port, password));
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** One command, while no pipeline is open. */
    public String call(String... words) {
        try {
            return connections.get(0).call(words);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void onEach(Step step) {
        try {
            for (int index = 0; index < connections.size(); index++) step.run(connections.get(index), index);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Usage usage() {
        return Usage.of(Stream.of(process.toHandle()));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        onEach((connection, index) -> connection.close());
    }
}
