package dev.meshkeep.server.errors;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;

/** Puts failures into words, and tells those of the surroundings from bugs. */
public final class Failures {
    private Failures() {}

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

    /** The failure itself, without the wrappers of futures and streams. */
    public static Throwable unwrap(Throwable thrown) {
        boolean isWrapper = thrown instanceof ExecutionException
                || thrown instanceof CompletionException
                || (thrown instanceof UncheckedIOException
                        && Objects.equals(thrown.getMessage(), String.valueOf(thrown.getCause())));
        return isWrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    /** Whether it is the user's mistake or a failure of I/O, Kafka or SQL. Anything else is a bug in Meshkeep. */
    public static boolean isExpected(Throwable failure) {
        return failure instanceof UserError
                || failure instanceof IllegalArgumentException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException
                || failure instanceof UnavailableException
                || failure instanceof KafkaException
                || failure instanceof SQLException;
    }
}
