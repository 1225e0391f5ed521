package dev.meshkeep.state;

import org.jspecify.annotations.Nullable;

/** A value does not fit its layout, or stored bytes are not what their codec expects. */
public final class StateException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public StateException(String message) {
        super(message);
    }

    public StateException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
