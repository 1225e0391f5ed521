package dev.meshkeep.ops.start;

import dev.meshkeep.ops.cli.ServiceOptions;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.errors.UserError;
import dev.meshkeep.sidecar.Sidecar;
import dev.meshkeep.sidecar.SidecarSettings;
import dev.meshkeep.sidecar.wire.Protocol;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code meshkeep sidecar}. */
@Command(
        name = "sidecar",
        description = "Run the workers of this host's games in other languages, until Ctrl-C.",
        sortOptions = false)
public final class SidecarCommand implements Callable<Integer> {
    /** A worker's own limit for a drain, and its last saves. Kubernetes kills after 30 s. */
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(22);

    @Spec
    private CommandSpec command;

    @Option(
            names = "--client",
            paramLabel = "FILE",
            description =
                    "The mesh's client.properties. By default, that in the data folder of a service on this machine.")
    private @Nullable Path client;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description =
                    "A socket's path, or tcp:127.0.0.1:PORT (or MESHKEEP_SIDECAR; default: ~/.meshkeep/sidecar.sock)."
                            + " TCP takes the token in MESHKEEP_SIDECAR_TOKEN, or else in ~/.meshkeep/sidecar.token.")
    private String address = "";

    @Option(names = "--max-games", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int maxGames = SidecarSettings.DEFAULT_MAX_GAMES;

    @Option(
            names = "--max-backlog-mib",
            paramLabel = "N",
            description = "What each game may have waiting during an outage. Default: ${DEFAULT-VALUE}.")
    private int maxBacklogMib = SidecarSettings.DEFAULT_MAX_BACKLOG_MIB;

    @Option(names = "--schema", description = "Print the protocol as an Avro schema in JSON, and exit.")
    private boolean printsSchema;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter out = command.commandLine().getOut();
        if (printsSchema) {
            out.println(Protocol.schema());
            return 0;
        }
        MeshConfig mesh = MeshConfig.load(clientProperties());
        SidecarSettings defaults = SidecarSettings.at(address, System.getenv());
        try (Sidecar sidecar =
                listen(defaults.withLimits(maxGames, (long) maxBacklogMib << 20, defaults.memoryBytes()))) {
            Runnable stop = () -> {
                sidecar.drain(DRAIN_PATIENCE);
                sidecar.close();
            };
            Runtime.getRuntime().addShutdownHook(new Thread(stop, "meshkeep-stop"));
            sidecar.serve(mesh);
            out.printf("The sidecar of the %s listens on %s%n", mesh, sidecar.address());
            out.flush();
            Thread.currentThread().join();
            return 0;
        }
    }

    static Sidecar listen(SidecarSettings settings) {
        try {
            return Sidecar.listen(settings);
        } catch (IllegalArgumentException e) {
            throw new UserError(String.valueOf(e.getMessage()));
        }
    }

    private Path clientProperties() {
        if (client != null) return client;
        Path local = new ServiceOptions().folder().clientProperties();
        if (Files.notExists(local))
            throw new UserError("there is no %s; name the mesh's client.properties with --client".formatted(local));
        return local;
    }
}
