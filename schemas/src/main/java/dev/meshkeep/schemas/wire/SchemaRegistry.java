package dev.meshkeep.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.transport.HttpCallException;
import dev.meshkeep.transport.HttpCaller;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/** The few calls of Confluent's Schema Registry API that we need. Any of them may throw {@link RegistryUnavailableException}. */
public final class SchemaRegistry {
    public static final String URL = "schema-registry.url";
    public static final String USER = "schema-registry.user";
    public static final String PASSWORD = "schema-registry.password";
    public static final String AUTO_REGISTER = "schema-registry.auto-register";

    private static final Set<String> KEYS = Set.of(URL, USER, PASSWORD, AUTO_REGISTER);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    /** The registry's codes for an unknown subject, version and schema. A bare 404 may be a proxy's. */
    private static final Set<Integer> NOT_FOUND = Set.of(40401, 40402, 40403);

    private final ObjectMapper json = new ObjectMapper();
    private final HttpCaller http = HttpCaller.create();
    private final String url;
    private final Optional<String> authorization;
    private final boolean registers;

    private SchemaRegistry(Map<String, String> settings) {
        url = settings.getOrDefault(URL, "").strip().replaceAll("/+$", "");
        if (!url.matches("https?://[^@\\s]+")) {
            throw new IllegalArgumentException(
                    "%s must be an address such as https://host:8081; credentials go in %s and %s"
                            .formatted(URL, USER, PASSWORD));
        }
        authorization = Optional.ofNullable(settings.get(USER))
                .map(user -> user + ":" + settings.getOrDefault(PASSWORD, ""))
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        String automatic = settings.getOrDefault(AUTO_REGISTER, "true").strip();
        if (!automatic.matches("(?i)true|false")) {
            throw new IllegalArgumentException(
                    "%s must be true or false, not '%s'".formatted(AUTO_REGISTER, automatic));
        }
        registers = Boolean.parseBoolean(automatic);
    }

    /** The registry that the settings name, if any. */
    public static Optional<SchemaRegistry> of(MeshConfig config) {
        for (String key : config.settings().keySet()) {
            if (key.startsWith("schema-registry.") && !KEYS.contains(key)) {
                throw new IllegalArgumentException("there is no setting '%s'; the registry's are %s, %s, %s and %s"
                        .formatted(key, URL, USER, PASSWORD, AUTO_REGISTER));
            }
        }
        return config.settings().containsKey(URL)
                ? Optional.of(new SchemaRegistry(config.settings()))
                : Optional.empty();
    }

    public boolean registersAutomatically() {
        return registers;
    }

    /** The id of a schema, if the subject has it. */
    public OptionalInt find(String subject, Schema schema) {
        return post("/subjects/" + escape(subject), schema).stream()
                .mapToInt(this::idIn)
                .findAny();
    }

    /** The id under which to write a schema, which is registered first if it may be. */
    int idFor(String subject, Schema schema) {
        return find(subject, schema).orElseGet(() -> {
            if (!registers) {
                throw new KafkaException(
                        ("the schema registry lacks this version's schema under the subject %s, and %s is"
                                        + " false; `meshkeep schemas DIR` writes the files to register")
                                .formatted(subject, AUTO_REGISTER));
            }
            return idIn(post("/subjects/%s/versions".formatted(escape(subject)), schema)
                    .orElseGet(json::createObjectNode));
        });
    }

    /** The schema with an id, if there is one. Throws {@link UndecodableException} if it is not Avro. */
    Optional<Schema> schema(int id) {
        try {
            return call(request("/schemas/ids/" + id))
                    .map(answer -> parse(answer, new Schema.Parser(), new HashSet<>()));
        } catch (AvroRuntimeException e) {
            throw new UndecodableException("the registry's schema %d is not Avro: %s".formatted(id, e.getMessage()), e);
        }
    }

    private Schema parse(JsonNode answer, Schema.Parser parser, Set<String> seen) {
        for (JsonNode reference : answer.path("references")) {
            String path = "/subjects/%s/versions/%s"
                    .formatted(
                            escape(reference.path("subject").asText()),
                            reference.path("version").asInt());
            if (seen.add(path)) {
                call(request(path)).ifPresent(referenced -> parse(referenced, parser, seen));
            }
        }
        if (!answer.path("schema").isTextual()) {
            throw new RegistryUnavailableException(url + " does not answer as a schema registry does", null);
        }
        return parser.parse(answer.path("schema").asText());
    }

    private int idIn(JsonNode answer) {
        if (!answer.path("id").isInt()) {
            throw new RegistryUnavailableException(url + " does not answer as a schema registry does", null);
        }
        return answer.path("id").asInt();
    }

    private Optional<JsonNode> post(String path, Schema schema) {
        String body = json.createObjectNode().put("schema", schema.toString()).toString();
        return call(request(path)
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
        authorization.ifPresent(value -> request.header("Authorization", value));
        return request;
    }

    /** Empty only if the registry itself says that there is no such thing. */
    private Optional<JsonNode> call(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request.build());
        JsonNode body;
        try {
            body = json.readTree(response.body());
        } catch (JsonProcessingException notARegistry) {
            body = json.createObjectNode();
        }
        int status = response.statusCode();
        if (status == 200) {
            return Optional.of(body);
        }
        if (status == 404 && NOT_FOUND.contains(body.path("error_code").asInt())) {
            return Optional.empty();
        }
        String detail = status == 401 || status == 403
                ? "check %s and %s".formatted(USER, PASSWORD)
                : body.path("message").asText("no reason given");
        String message = "the schema registry answered HTTP %d to %s: %s".formatted(status, response.uri(), detail);
        throw new RegistryUnavailableException(message, null);
    }

    private HttpResponse<String> send(HttpRequest request) {
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofString(), TIMEOUT.multipliedBy(2));
        } catch (HttpCallException e) {
            if (e.getCause() instanceof InterruptedException interrupt) throw new InterruptException(interrupt);
            throw new RegistryUnavailableException(
                    "cannot reach the schema registry at %s: %s".formatted(url, e.getMessage()), e.getCause());
        }
    }

    private static String escape(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }
}
