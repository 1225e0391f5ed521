package dev.meshkeep.transport;

/** An HTTP call got no whole answer. The message says why, and leaves it to the caller to name the server. */
public final class HttpCallException extends RuntimeException {
    private static final long serialVersionUID = 1;

    HttpCallException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
