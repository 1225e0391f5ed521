package dev.meshkeep.checkpoint.service;

/** The mesh's topics are in a state in which going on would lose or double records. No retry helps. */
public final class LogException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    LogException(String message) {
        super(message);
    }
}
