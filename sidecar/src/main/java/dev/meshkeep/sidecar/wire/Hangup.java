package dev.meshkeep.sidecar.wire;

import dev.meshkeep.sidecar.protocol.Closing;
import dev.meshkeep.sidecar.protocol.ClosingCause;
import java.util.List;

/** Ends one connection, and says why. */
public final class Hangup extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ClosingCause cause;

    public Hangup(ClosingCause cause, String why) {
        super(why, null, false, false);
        this.cause = cause;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public static Hangup violation(String format, Object... arguments) {
        return new Hangup(ClosingCause.PROTOCOL, String.format(format, arguments));
    }

    public Closing toEvent() {
        return new Closing(cause, String.valueOf(getMessage()), List.of());
    }
}
