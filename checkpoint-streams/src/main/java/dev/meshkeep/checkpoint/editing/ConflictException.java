package dev.meshkeep.checkpoint.editing;

/** The record is not as the operator thought, or a worker holds it. Nothing was changed. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConflictException(String message) {
        super(message);
    }
}
