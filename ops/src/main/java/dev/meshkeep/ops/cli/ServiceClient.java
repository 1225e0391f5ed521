package dev.meshkeep.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a service's HTTP API, and turns every failure into a {@link UserError}. It uses {@link HttpURLConnection},
 * which starts a third of a second sooner than {@code java.net.http}.
 */
public final class ServiceClient {
    private static final int CONNECT_TIMEOUT_MS = 5_000;
    private static final int READ_TIMEOUT_MS = 120_000;
    private static final int MAX_ERROR_BYTES = 65_536;

    private final URI url;
    private final String token;
    private final int readTimeoutMs;

    /** A body of any length. */
    public interface Upload {
        void writeTo(OutputStream out) throws IOException;
    }

    public ServiceClient(URI url, String token) {
        this(url, token, READ_TIMEOUT_MS);
    }

    private ServiceClient(URI url, String token, int readTimeoutMs) {
        this.url = url;
        this.token = token;
        this.readTimeoutMs = readTimeoutMs;
    }

    /** A client for work that goes through a whole world before it answers. */
    public ServiceClient patient() {
        return new ServiceClient(url, token, (int) Duration.ofHours(6).toMillis());
    }

    /** A path with its query parameters, escaped. A list repeats its parameter. */
    public static String withQuery(String path, Map<String, ?> parameters) {
        return parameters.entrySet().stream()
                .flatMap(entry -> (entry.getValue() instanceof List<?> values
                                ? values.stream()
                                : Stream.of(entry.getValue()))
                        .map(value -> entry.getKey() + "=" + URLEncoder.encode(String.valueOf(value), UTF_8)))
                .collect(Collectors.joining("&", path + "?", ""));
    }

    public JsonNode get(String path) {
        return read(open("GET", path, null));
    }

    /** Posts an {@link Upload}, or a record, map or tree as JSON. */
    public JsonNode post(String path, Object body) {
        return read(open("POST", path, body));
    }

    /** The body of a successful answer, as it arrives. */
    public InputStream open(String method, String path, @Nullable Object body) {
        try {
            HttpURLConnection call =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            call.setRequestMethod(method);
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout(CONNECT_TIMEOUT_MS);
            call.setReadTimeout(readTimeoutMs);
            call.setRequestProperty("X-Nebula-Token", token);
            if (body instanceof Upload upload) {
                call.setRequestProperty("Content-Type", "application/octet-stream");
                call.setDoOutput(true);
                call.setChunkedStreamingMode(1 << 16);
                try (OutputStream out = call.getOutputStream()) {
                    upload.writeTo(out);
                }
            } else if (body != null) {
                byte[] json = Json.MAPPER.writeValueAsBytes(body);
                call.setRequestProperty("Content-Type", "application/json");
                call.setDoOutput(true);
                // A streamed request is never sent a second time behind our back.
                call.setFixedLengthStreamingMode(json.length);
                try (OutputStream out = call.getOutputStream()) {
                    out.write(json);
                }
            }
            if (call.getResponseCode() / 100 != 2) {
                throw new UserError(refusal(call));
            }
            return call.getInputStream();
        } catch (IOException e) {
            throw new UserError("cannot reach the service at %s: %s".formatted(url, e.getMessage()), e);
        }
    }

    private JsonNode read(InputStream answer) {
        try (answer) {
            return Json.MAPPER.readTree(answer);
        } catch (JsonProcessingException e) {
            throw new UserError("%s did not answer as a Meshkeep service does".formatted(url), e);
        } catch (IOException e) {
            throw new UserError("the answer from %s broke off: %s".formatted(url, e.getMessage()), e);
        }
    }

    private String refusal(HttpURLConnection call) throws IOException {
        if (call.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            return "the service at %s does not know this token; check MESHKEEP_TOKEN".formatted(url);
        }
        String status = "%s answered HTTP %d".formatted(url, call.getResponseCode());
        try (InputStream error = call.getErrorStream()) {
            return error == null
                    ? status
                    : Table.printable(Json.MAPPER
                            .readTree(error.readNBytes(MAX_ERROR_BYTES))
                            .path("error")
                            .asText(status));
        } catch (JsonProcessingException notOurs) {
            return status;
        }
    }
}
