package dev.meshkeep.ops.cli;

import java.io.PrintWriter;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --json} option, as a mixin: a command's result goes to people or to a script. */
public final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--json", description = "Print the result as one line of JSON.")
    private boolean json;

    public boolean isJson() {
        return json;
    }

    /** Prints the result as JSON if that was asked for, and otherwise lets the command print it for people. */
    public void result(Object result, Consumer<PrintWriter> forPeople) {
        if (json) {
            Json.print(out(), result);
        } else {
            forPeople.accept(out());
            out().flush();
        }
    }

    /** Says what is going on, on standard error, where it does not disturb a script. */
    public void progress(String line) {
        command.commandLine().getErr().println(line);
    }

    public PrintWriter out() {
        return command.commandLine().getOut();
    }
}
