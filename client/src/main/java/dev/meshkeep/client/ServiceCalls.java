package dev.meshkeep.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.transport.HttpCallException;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Calls a service with a token, and turns each failure into the exception that the clients promise. */
final class ServiceCalls {
    /** Makes a value of an answer's body. */
    interface Decoder<T> {
        T decode(byte[] body) throws IOException;
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final HttpCaller http;
    private final String base;
    private final String token;

    ServiceCalls(URI url, String token, HttpCaller http) {
        this.http = http;
        this.base = url.toString().replaceFirst("/+$", "");
        this.token = BearerToken.checked("the token", token.strip());
    }

    /** A GET, or with a body a POST. The parameters are names and values in turn, and null ones are left out. */
    <T> T call(String path, @Nullable Object body, Decoder<T> decoder, @Nullable Object... parameters) {
        return call(path, body, Map.of(), decoder, parameters);
    }

    /** The same for an answer that may come in other media types than JSON, each with its decoder. */
    <T> T call(
            String path,
            @Nullable Object body,
            Map<String, Decoder<T>> preferred,
            Decoder<T> json,
            @Nullable Object... parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            Object value = parameters[i + 1];
            if (value != null) query.add(parameters[i] + "=" + URLEncoder.encode(value.toString(), UTF_8));
        }
        HttpRequest.Builder request = request(path + query, body);
        preferred.keySet().forEach(type -> request.header("Accept", type));
        try {
            HttpResponse<byte[]> response = send(path, request, HttpResponse.BodyHandlers.ofByteArray());
            String type = response.headers().firstValue("Content-Type").orElse("");
            if (response.statusCode() == 200)
                return preferred.getOrDefault(type, json).decode(response.body());
            throw refusal(path, response.statusCode(), new String(response.body(), UTF_8));
        } catch (IOException e) {
            throw new UnavailableException("the answer of %s%s cannot be read".formatted(base, path), e);
        }
    }

    /** Opens a stream of events, which goes on after the one with this id unless that is empty. */
    EventSource stream(String path, Object body, String lastEventId) {
        HttpRequest.Builder request = request(path, body);
        if (!lastEventId.isEmpty()) request.header("Last-Event-ID", lastEventId);
        var response = send(path, request, HttpResponse.BodyHandlers.ofPublisher());
        EventSource events = new EventSource(response.body());
        if (response.statusCode() == 200) return events;
        try (events) {
            throw refusal(path, response.statusCode(), events.firstLine());
        }
    }

    private HttpRequest.Builder request(String path, @Nullable Object body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).header("Authorization", "Bearer " + token);
        try {
            return body == null
                    ? request
                    : request.POST(HttpRequest.BodyPublishers.ofByteArray(RecordJson.MAPPER.writeValueAsBytes(body)));
        } catch (IOException e) {
            throw new IllegalArgumentException("the request has no JSON: " + e.getMessage(), e);
        }
    }

    private <T> HttpResponse<T> send(String path, HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        try {
            return http.send(request.build(), body, TIMEOUT);
        } catch (HttpCallException e) {
            // Such as a port out of range, which no second call would mend.
            if (e.getCause() instanceof RuntimeException mistake) throw mistake;
            throw new UnavailableException("cannot reach %s%s: %s".formatted(base, path, e.getMessage()), e.getCause());
        }
    }

    private RuntimeException refusal(String path, int status, String body) {
        String said = "%s%s answered %d: %s".formatted(base, path, status, body);
        return status >= 500 ? new UnavailableException(said) : new IllegalArgumentException(said);
    }
}
