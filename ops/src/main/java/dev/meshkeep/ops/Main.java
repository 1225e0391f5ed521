package dev.meshkeep.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.ops.cache.CacheCommand;
import dev.meshkeep.ops.cli.FailureReports;
import dev.meshkeep.ops.doctor.DoctorCommand;
import dev.meshkeep.ops.doctor.SchemasCommand;
import dev.meshkeep.ops.plan.PlanCommand;
import dev.meshkeep.ops.start.SidecarCommand;
import dev.meshkeep.ops.start.StartCommand;
import dev.meshkeep.ops.status.DashboardCommand;
import dev.meshkeep.ops.status.StatusCommand;
import dev.meshkeep.ops.status.UnparkCommand;
import dev.meshkeep.ops.status.WorkerCommand;
import dev.meshkeep.ops.store.ClearCommand;
import dev.meshkeep.ops.store.CountCommand;
import dev.meshkeep.ops.store.DeleteCommand;
import dev.meshkeep.ops.store.EditCommand;
import dev.meshkeep.ops.store.EraseCommand;
import dev.meshkeep.ops.store.ExportCommand;
import dev.meshkeep.ops.store.GetCommand;
import dev.meshkeep.ops.store.HistoryCommand;
import dev.meshkeep.ops.store.ImportCommand;
import dev.meshkeep.ops.store.ListCommand;
import dev.meshkeep.ops.store.MessagesCommand;
import dev.meshkeep.ops.store.PostgresCommand;
import dev.meshkeep.ops.store.ReleaseCommand;
import dev.meshkeep.ops.store.ReplayCommand;
import dev.meshkeep.ops.store.RollbackCommand;
import dev.meshkeep.ops.store.SendCommand;
import dev.meshkeep.ops.store.SnapshotCommand;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The root of the command tree. */
@Command(
        name = "meshkeep",
        description = "The state service for sharded game worlds.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private static final List<Class<?>> OWN_COMMANDS = List.of(
            StartCommand.class,
            SidecarCommand.class,
            StatusCommand.class,
            DashboardCommand.class,
            WorkerCommand.class,
            UnparkCommand.class,
            GetCommand.class,
            ListCommand.class,
            CountCommand.class,
            HistoryCommand.class,
            EditCommand.class,
            DeleteCommand.class,
            ReleaseCommand.class,
            SendCommand.class,
            MessagesCommand.class,
            EraseCommand.class,
            ClearCommand.class,
            ReplayCommand.class,
            RollbackCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            SnapshotCommand.class,
            PostgresCommand.class,
            CacheCommand.class,
            DoctorCommand.class,
            SchemasCommand.class,
            PlanCommand.class);

    private Main() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        CommandLine command = commandLineFor(arguments.length == 0 ? "" : arguments[0])
                .setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true))
                .setErr(new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true));
        for (int i = 0; i < arguments.length; i++) {
            // Java puts this character in place of the bytes that it could not decode.
            if (arguments[i].indexOf('\uFFFD') >= 0) {
                command.getErr()
                        .printf(
                                "meshkeep: argument %d could not be read as UTF-8; in a JSON value, write \\uXXXX for what is not ASCII%n",
                                i + 1);
                System.exit(CommandLine.ExitCode.USAGE);
            }
        }
        System.exit(command.execute(arguments));
    }

    /** The whole command, for running it inside this JVM. */
    public static CommandLine commandLine() {
        CommandLine root = new CommandLine(new Main());
        commands().forEach(type -> root.addSubcommand(new CommandLine(type)));
        return configured(root.addSubcommand(new CommandLine.HelpCommand()));
    }

    private static List<Class<?>> commands() {
        List<Class<?>> commands = OWN_COMMANDS;
        for (ExtraCommands extra : ServiceLoader.load(ExtraCommands.class)) commands = extra.addTo(commands);
        return commands;
    }

    /** Sets up only the subcommand that is named, since reflecting on all of them takes longer than a short one runs. */
    private static CommandLine commandLineFor(String name) {
        return commands().stream()
                .filter(type -> type.getAnnotation(Command.class).name().equals(name))
                .findFirst()
                .map(type -> configured(new CommandLine(new Main()).addSubcommand(new CommandLine(type))))
                .orElseGet(Main::commandLine);
    }

    private static CommandLine configured(CommandLine root) {
        return root
                // An entity's key may begin with '@'.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(FailureReports::reportUsage)
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> FailureReports.report(failure, command.getErr()));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"meshkeep " + Objects.requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
