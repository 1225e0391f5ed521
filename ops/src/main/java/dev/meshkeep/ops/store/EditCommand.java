package dev.meshkeep.ops.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.ops.cli.Json;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code meshkeep edit}. */
@Command(name = "edit", description = "Set fields of an entity, by compare-and-set.")
public final class EditCommand extends StoreCommand implements Runnable {
    private static final Set<String> TEXT_TYPES = Set.of("string", "enum", "uuid", "bytes", "large_bytes", "opaque");

    @Mixin
    private TermsOptions terms;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FIELD=VALUE",
            description =
                    "A field of the state, such as gold=50, or of the record, such as .containerId=harbour. A value is JSON, or plain text for a field of text. null removes a field.")
    private Map<String, String> assignments;

    @Override
    public void run() {
        Map<String, Object> body = terms.asBody();
        JsonNode entity = read("entity", given("key", body.get("key")));
        ObjectNode fields = Json.MAPPER.createObjectNode();
        ObjectNode record = Json.MAPPER.createObjectNode();
        assignments.forEach((name, text) -> {
            if (name.startsWith(".")) {
                record.set(
                        name.substring(1),
                        valueOf(
                                text,
                                entity.path("record").path(name.substring(1)).isTextual()));
            } else {
                boolean isText = entity.path("fields")
                        .valueStream()
                        .anyMatch(field -> field.path("name").asText().equals(name)
                                && TEXT_TYPES.contains(
                                        field.path("type").asText().replaceFirst("^nullable<(.*)>$", "$1")));
                fields.set(name, valueOf(text, isText));
            }
        });
        body.putAll(Map.of("fields", fields, "record", record));
        JsonNode edited = write("edit", body);
        output.result(
                edited,
                out -> say(
                        out,
                        "%s is now at version %s, epoch %s.",
                        edited.path("key").asText(),
                        edited.path("version"),
                        edited.path("epoch")));
    }

    /** A name such as 007 stays text where the field is text. */
    private static JsonNode valueOf(String text, boolean isText) {
        JsonNode plain = JsonNodeFactory.instance.textNode(text);
        try {
            JsonNode json = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text);
            return json.isMissingNode() || (isText && !json.isTextual() && !json.isNull()) ? plain : json;
        } catch (JsonProcessingException notJson) {
            return plain;
        }
    }
}
