package dev.meshkeep.cache.store;

import java.io.IOException;

/** The fault is in one object, offered or stored. The store itself is working. */
public final class BadObjectException extends IOException {
    private static final long serialVersionUID = 1;

    /** What is wrong with the object. */
    public enum Fault {
        EMPTY,
        TOO_LARGE,
        DAMAGED
    }

    private final Fault fault;

    public BadObjectException(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    /** Throws unless an object of this size may be stored. */
    public static void checkSize(long bytes, long maxBytes) throws BadObjectException {
        if (bytes == 0) {
            throw new BadObjectException(Fault.EMPTY, "an empty object cannot be stored");
        }
        if (bytes > maxBytes) {
            throw new BadObjectException(
                    Fault.TOO_LARGE, "the object is over the limit of %d bytes".formatted(maxBytes));
        }
    }

    public Fault fault() {
        return fault;
    }
}
