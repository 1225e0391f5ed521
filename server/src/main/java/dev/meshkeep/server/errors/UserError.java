package dev.meshkeep.server.errors;

/** Something that the user can put right. Its message names the cause, and is all that they see. */
public final class UserError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UserError(String message) {
        super(message);
    }

    public UserError(String message, Throwable cause) {
        super(message, cause);
    }
}
