package dev.meshkeep.ops.start;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.server.service.Service;
import dev.meshkeep.server.settings.Keys;
import dev.meshkeep.server.settings.Settings;
import dev.meshkeep.sidecar.Sidecar;
import dev.meshkeep.sidecar.SidecarSettings;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code meshkeep start}. */
@Command(
        name = "start",
        description = "Run the service, on an embedded Kafka broker or on your cluster, until Ctrl-C.",
        modelTransformer = SettingsOptions.Flags.class)
public final class StartCommand implements Runnable {
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

    @Spec
    private CommandSpec command;

    @Mixin
    private SettingsOptions settings;

    @Override
    public void run() {
        Settings loaded = settings.load();
        // First, so that an address in use is reported before the slow start.
        Optional<Sidecar> sidecar = sidecarOf(loaded);
        try (Service service = Service.start(loaded)) {
            Runnable stop = () -> {
                sidecar.ifPresent(Sidecar::close);
                service.close();
            };
            Runtime.getRuntime().addShutdownHook(new Thread(stop, "meshkeep-stop"));
            while (!service.awaitReady(REPORT_INTERVAL)) {
                if (service.ended().isDone()) {
                    break;
                }
                command.commandLine().getErr().println("Waiting for " + String.join(", ", service.waitingFor()));
            }
            if (!service.ended().isDone()) {
                sidecar.ifPresent(
                        it -> it.serve(MeshConfig.load(service.folder().clientProperties())));
                announce(service, sidecar, command.commandLine().getOut());
            }
            service.ended().join();
        } finally {
            sidecar.ifPresent(Sidecar::close);
        }
    }

    private static Optional<Sidecar> sidecarOf(Settings settings) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put(
                SidecarSettings.TOKEN_VARIABLE,
                settings.find(Keys.SIDECAR_TOKEN).orElse(""));
        return settings.find(Keys.SIDECAR)
                .filter(address -> !address.equals("false"))
                .map(address -> SidecarSettings.at(address.equals("true") ? "" : address, environment))
                // The store has the other half.
                .map(it -> it.withLimits(it.maxGames(), it.maxBacklogBytes(), it.memoryBytes() / 2))
                .map(SidecarCommand::listen);
    }

    private static void announce(Service service, Optional<Sidecar> sidecar, PrintWriter out) {
        out.printf(
                "Meshkeep is ready after %.1f s.%n",
                ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
        out.println("  HTTP         " + service.url());
        out.println("  Dashboard    the same address; `meshkeep dashboard` prints a link that signs you in");
        out.println("  Kafka        " + service.clientConfig().settings().get("bootstrap.servers"));
        out.println("  For workers  " + service.folder().clientProperties());
        sidecar.ifPresent(it -> out.println("  Sidecar      " + it.address()));
        if (Files.exists(service.folder().token())) {
            out.println("  Admin token  " + service.folder().token());
        }
        out.flush();
    }
}
