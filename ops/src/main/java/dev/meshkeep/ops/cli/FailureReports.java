package dev.meshkeep.ops.cli;

import dev.meshkeep.server.errors.Failures;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Turns what a command throws into its last words and exit code. An {@linkplain Failures#isExpected expected} failure
 * takes one line. A bug keeps its stack trace, as everything does when {@code MESHKEEP_LOG} is {@code debug}.
 */
public final class FailureReports {
    private FailureReports() {}

    /** Prints the failure, and returns the exit code. */
    public static int report(Throwable thrown, PrintWriter err) {
        Throwable failure = Failures.unwrap(thrown);
        err.println("meshkeep: " + Failures.describe(failure));
        if (!Failures.isExpected(failure) || Logging.isDebug()) {
            failure.printStackTrace(err);
        }
        err.flush();
        return CommandLine.ExitCode.SOFTWARE;
    }

    /** Prints a mistake in the arguments, and returns the exit code. */
    public static int reportUsage(ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if (mistake.getMessage() != null && mistake.getMessage().startsWith("Missing required subcommand")) {
            command.usage(command.getErr());
            return CommandLine.ExitCode.USAGE;
        }
        List<String> similar =
                mistake instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        String advice = similar.isEmpty()
                ? "see '%s --help'".formatted(command.getCommandSpec().qualifiedName())
                : "did you mean %s?".formatted(String.join(" or ", similar));
        // The value of a mistyped option may be a secret.
        String message = mistake instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
                ? "Unknown option: '%s'"
                        .formatted(unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", ""))
                : mistake.getMessage();
        command.getErr().printf("meshkeep: %s; %s%n", message, advice);
        return CommandLine.ExitCode.USAGE;
    }
}
