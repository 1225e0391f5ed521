package dev.meshkeep.checkpoint.store;

import java.nio.file.Path;

/** The local store cannot be read or written, as on a full disk. Kafka still has everything that it held. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StoreException(Path folder, Exception cause) {
        super("the store in %s failed: %s".formatted(folder, cause.getMessage()), cause);
    }
}
