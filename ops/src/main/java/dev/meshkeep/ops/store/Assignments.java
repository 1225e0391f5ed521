package dev.meshkeep.ops.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.errors.UserError;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the {@code FIELD=VALUE} words of an edit. An entity, as the service shows it, tells which fields are text. */
final class Assignments {
    private static final Set<String> TEXT_TYPES = Set.of("string", "enum", "uuid", "bytes", "large_bytes");

    private enum Field {
        TEXT,
        NOT_TEXT,
        UNKNOWN
    }

    private Assignments() {}

    static Map<String, Object> changesOf(List<String> words, JsonNode entity) {
        Map<String, String> set = new LinkedHashMap<>();
        Map<String, BigDecimal> add = new LinkedHashMap<>();
        for (String word : words) {
            String[] sides = word.split("=", 2);
            if (sides.length < 2) throw new UserError("'%s' is not FIELD=VALUE".formatted(word));
            String name = sides[0];
            if (name.endsWith("+") || name.endsWith("-")) {
                BigDecimal amount = amountOf(name, sides[1]);
                add.merge(
                        name.substring(0, name.length() - 1),
                        name.endsWith("-") ? amount.negate() : amount,
                        BigDecimal::add);
            } else if (set.put(name, sides[1]) != null) {
                throw new UserError("the edit sets %s twice".formatted(name));
            }
        }
        Map<String, Object> changes = new LinkedHashMap<>(valuesOf(set, entity));
        changes.put("add", add);
        return changes;
    }

    static Map<String, ObjectNode> valuesOf(Map<String, String> texts, JsonNode entity) {
        ObjectNode fields = Json.MAPPER.createObjectNode();
        ObjectNode record = Json.MAPPER.createObjectNode();
        texts.forEach((name, text) -> {
            if (name.startsWith(".")) {
                record.set(name.substring(1), valueOf(name, text, ofRecord(name.substring(1), entity)));
            } else {
                fields.set(name, valueOf(name, text, ofState(name, entity)));
            }
        });
        return Map.of("fields", fields, "record", record);
    }

    private static Field ofRecord(String name, JsonNode entity) {
        JsonNode stored = entity.path("record").path(name);
        if (stored.isMissingNode()) return Field.UNKNOWN;
        return stored.isTextual() ? Field.TEXT : Field.NOT_TEXT;
    }

    private static Field ofState(String name, JsonNode entity) {
        List<String> types = entity.path("fields")
                .valueStream()
                .filter(field -> ("." + field.path("name").asText()).endsWith("." + name))
                .map(field -> field.path("type").asText().replaceFirst("^nullable<(.*)>$", "$1"))
                .toList();
        if (types.isEmpty()) return Field.UNKNOWN;
        return types.stream().anyMatch(TEXT_TYPES::contains) ? Field.TEXT : Field.NOT_TEXT;
    }

    private static BigDecimal amountOf(String name, String text) {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw new UserError("%s= takes a number, not '%s'".formatted(name, text), e);
        }
    }

    /** A name such as 007 stays text where the field is text. */
    private static JsonNode valueOf(String name, String text, Field field) {
        JsonNode plain = JsonNodeFactory.instance.textNode(text);
        try {
            JsonNode json = Json.parse(text);
            return json.isMissingNode() || (field == Field.TEXT && !json.isTextual() && !json.isNull()) ? plain : json;
        } catch (JsonProcessingException e) {
            // Of any other text the service has more to say, since it knows the field's type.
            if (field == Field.NOT_TEXT && text.matches("(?s)\\s*[\\[{].*"))
                throw new UserError("the value of %s is not JSON: %s".formatted(name, e.getOriginalMessage()), e);
            return plain;
        }
    }
}
