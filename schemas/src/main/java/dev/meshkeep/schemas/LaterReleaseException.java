package dev.meshkeep.schemas;

/**
 * A later release wrote something that this one does not understand, and may not pass over. The value is sound, so it
 * must be neither skipped nor quarantined: the reader stops, and leaves it to a process that has been upgraded.
 */
public final class LaterReleaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LaterReleaseException(String what) {
        super("a later release of Meshkeep wrote %s, which this one does not know; upgrade this process"
                .formatted(what));
    }
}
