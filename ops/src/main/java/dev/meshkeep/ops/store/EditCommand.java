package dev.meshkeep.ops.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.errors.UserError;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code meshkeep edit}. */
@Command(name = "edit", description = "Change fields of an entity, also of one that is in play.")
public final class EditCommand extends StoreCommand implements Runnable {
    private static final Set<String> TEXT_TYPES = Set.of("string", "enum", "uuid", "bytes", "large_bytes");

    @Mixin
    private TermsOptions terms;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FIELD=VALUE",
            description =
                    "A field of the state, such as gold=50, or of the record, such as .containerId=harbour. A value is JSON, or plain text for a field of text. null removes a field. gold+=500 and gold-=500 add to a number.")
    private Map<String, String> assignments;

    @Option(
            names = "--seen",
            paramLabel = "FIELD=VALUE",
            description =
                    "Change nothing unless a field that is set has this value. By default, it must have the one that is stored.")
    private Map<String, String> seen = new LinkedHashMap<>();

    @Override
    public void run() {
        Map<String, Object> body = terms.asBody();
        JsonNode entity = read("entity", given("key", body.get("key")));
        Map<String, String> set = new LinkedHashMap<>();
        Map<String, BigDecimal> add = new LinkedHashMap<>();
        assignments.forEach((name, text) -> {
            if (name.endsWith("+") || name.endsWith("-")) {
                BigDecimal amount = amountOf(name, text);
                add.merge(
                        name.substring(0, name.length() - 1),
                        name.endsWith("-") ? amount.negate() : amount,
                        BigDecimal::add);
            } else {
                set.put(name, text);
            }
        });
        body.putAll(valuesOf(set, entity));
        body.putAll(Map.of("add", add, "seen", valuesOf(seen, entity)));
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

    private static Map<String, ObjectNode> valuesOf(Map<String, String> texts, JsonNode entity) {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        ObjectNode record = Json.MAPPER.createObjectNode();
        texts.forEach((name, text) -> {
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
        return Map.of("fields", fields, "record", record);
    }

    private static BigDecimal amountOf(String name, String text) {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw new UserError("%s= takes a number, not '%s'".formatted(name, text), e);
        }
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
