package dev.meshkeep.checkpoint.store;

import java.nio.file.Path;

/** The local store cannot be read or written, as on a full disk. Kafka still has everything that it held. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean damaged;

    StoreException(Path folder, Exception cause, boolean damaged) {
        super("the store in %s failed: %s".formatted(folder, cause.getMessage()), cause);
        this.damaged = damaged;
    }

    /** Whether the store's files are at fault. Opening it again then empties it, for Kafka to fill. */
    public boolean isDamaged() {
        return damaged;
    }
}
