package dev.meshkeep.server.errors;

import dev.meshkeep.ops.cli.Logging;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Turns what a command throws into its last words and exit code. A {@link UserError}, an {@link
 * IllegalArgumentException}, or a failure of I/O, Kafka or SQL takes one line. Anything else is a bug in Meshkeep, and
 * keeps its stack trace, as everything does when {@code MESHKEEP_LOG} is {@code debug}.
 */
public final class Failures {
    private Failures() {}

    /** Prints the failure, and returns the exit code. */
    public static int report(Throwable thrown, PrintWriter err) {
        Throwable failure = unwrap(thrown);
        err.println("meshkeep: " + describe(failure));
        if (!isExpected(failure) || Logging.isDebug()) {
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

    /** The cause of a failure, in a line. */
    public static String describe(Throwable thrown) {
        Throwable failure = unwrap(thrown);
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return message + ": a file of that name exists";
        }
        if (failure instanceof AuthorizationException) {
            return "Kafka denies this login access (%s); `meshkeep doctor` prints the ACLs that it needs"
                    .formatted(message);
        }
        if (failure instanceof KafkaException && failure.getCause() != null) {
            return message + ": " + describe(failure.getCause());
        }
        return message;
    }

    private static Throwable unwrap(Throwable thrown) {
        boolean isWrapper = thrown instanceof ExecutionException
                || thrown instanceof CompletionException
                || (thrown instanceof UncheckedIOException
                        && Objects.equals(thrown.getMessage(), String.valueOf(thrown.getCause())));
        return isWrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof UserError
                || failure instanceof IllegalArgumentException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof UnavailableException
                || failure instanceof KafkaException
                || failure instanceof SQLException;
    }
}
