package dev.meshkeep.schemas.wire;

import org.jspecify.annotations.Nullable;

/** The bytes are no event of the expected type, and never will be. */
public final class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UndecodableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
