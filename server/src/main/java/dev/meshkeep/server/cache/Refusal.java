package dev.meshkeep.server.cache;

import dev.meshkeep.cache.store.BadObjectException;

/** Ends a request with a status and {@code {"ok":false,"error":"<message>"}}. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;

    public Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal of(BadObjectException bad) {
        return new Refusal(
                bad.fault() == BadObjectException.Fault.TOO_LARGE ? 413 : 400, String.valueOf(bad.getMessage()));
    }

    int status() {
        return status;
    }
}
