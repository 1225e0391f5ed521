package dev.meshkeep.ops.store;

import dev.meshkeep.ops.cli.Table;
import dev.meshkeep.server.errors.UserError;
import java.io.Console;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The {@code --yes} option of a command that cannot be undone, as a mixin. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Do it without asking.")
    private boolean yes;

    /** Returns only if the option was given, or the operator types the word. */
    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
    void require(Supplier<String> consequence, String word) {
        if (yes) return;
        Console terminal = System.console();
        String warning = Table.printable(consequence.get());
        if (terminal == null) throw new UserError(warning + "; pass --yes to go ahead");
        if (!word.equals(terminal.readLine("Careful: %s. Type '%s' to go ahead: ", warning, word)))
            throw new UserError("nothing was changed");
    }
}
