package dev.meshkeep.server.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.javalin.config.JavalinConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.validation.ValidationException;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every error one shape, whether a handler, Javalin or Jetty found it. */
final class ErrorReplies {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

    private ErrorReplies() {}

    static void install(JavalinConfig config) {
        config.routes.exception(
                HttpResponseException.class,
                (refusal, request) -> send(request, refusal.getStatus(), String.valueOf(refusal.getMessage())));
        config.routes.exception(
                JsonProcessingException.class,
                (bad, request) -> send(request, 400, "the body is not the JSON expected: " + bad.getOriginalMessage()));
        config.routes.exception(
                ValidationException.class,
                (bad, request) -> send(
                        request,
                        400,
                        "missing or malformed: "
                                + String.join(", ", bad.getErrors().keySet())));
        config.routes.exception(Exception.class, (failure, request) -> {
            LOG.error("{} {} failed", request.method(), request.path(), failure);
            send(request, 500, "the service failed; its log has the cause");
        });
        config.jetty.modifyServer(server -> server.setErrorHandler((request, response, done) -> {
            Object message = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, ContentType.JSON);
            Content.Sink.write(response, true, body(Objects.toString(message, "bad request")), done);
            return true;
        }));
    }

    static void send(Context request, int status, String message) {
        if (status == HttpStatus.UNAUTHORIZED.getCode()) {
            request.header("WWW-Authenticate", "Bearer");
        }
        request.status(status).contentType(ContentType.JSON).result(body(message));
    }

    private static String body(String message) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("ok", false)
                .put("error", message)
                .toString();
    }
}
