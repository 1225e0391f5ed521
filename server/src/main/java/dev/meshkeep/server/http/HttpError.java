package dev.meshkeep.server.http;

import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;

/** Thrown by a handler, it becomes {@code {"ok":false,"error":"<message>"}}. */
public final class HttpError extends HttpResponseException {
    private static final long serialVersionUID = 1;

    public HttpError(HttpStatus status, String message) {
        super(status.getCode(), message);
    }

    /** The request is at fault, and repeating it will not help. */
    public static HttpError badRequest(String message) {
        return new HttpError(HttpStatus.BAD_REQUEST, message);
    }

    /** The request may succeed later. */
    public static HttpError unavailable(String message) {
        return new HttpError(HttpStatus.SERVICE_UNAVAILABLE, message);
    }
}
