package dev.meshkeep.ops.start;

import dev.meshkeep.server.service.Service;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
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
        try (Service service = Service.start(settings.load())) {
            Runtime.getRuntime().addShutdownHook(new Thread(service::close, "meshkeep-stop"));
            while (!service.awaitReady(REPORT_INTERVAL)) {
                if (service.ended().isDone()) {
                    break;
                }
                command.commandLine().getErr().println("Waiting for " + String.join(", ", service.waitingFor()));
            }
            if (!service.ended().isDone()) {
                announce(service, command.commandLine().getOut());
            }
            service.ended().join();
        }
    }

    private static void announce(Service service, PrintWriter out) {
        out.printf(
                "Meshkeep is ready after %.1f s.%n",
                ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
        out.println("  HTTP         " + service.url());
        out.println("  Dashboard    the same address; `meshkeep dashboard` prints a link that signs you in");
        out.println("  Kafka        " + service.clientConfig().settings().get("bootstrap.servers"));
        out.println("  For workers  " + service.folder().clientProperties());
        if (Files.exists(service.folder().token())) {
            out.println("  Admin token  " + service.folder().token());
        }
        out.flush();
    }
}
