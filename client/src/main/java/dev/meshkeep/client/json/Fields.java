package dev.meshkeep.client.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.settings.Spelling;
import java.util.Collection;
import java.util.List;

/** The fields of a JSON object. One that is missing or null has its default, and one of the wrong type is named. */
public record Fields(JsonNode json) {
    /** Refuses any other field, since a misspelt one would read as missing. */
    public Fields only(Collection<String> known) {
        json.fieldNames().forEachRemaining(name -> requireKnown(name, known));
        return this;
    }

    public static void requireKnown(String name, Collection<String> known) {
        if (!known.contains(name))
            throw new IllegalArgumentException("there is no field %s; did you mean %s?"
                    .formatted(Limits.fitText(name), Spelling.nearest(Limits.fitText(name), known)));
    }

    public String text(String name) {
        JsonNode value = json.path(name);
        if (isAbsent(value)) return "";
        if (!value.isTextual()) throw wrong(name, "a string");
        return value.textValue();
    }

    public boolean flag(String name) {
        JsonNode value = json.path(name);
        if (!isAbsent(value) && !value.isBoolean()) throw wrong(name, "true or false");
        return value.booleanValue();
    }

    public long whole(String name, long most) {
        JsonNode value = json.path(name);
        if (isAbsent(value)) return 0;
        if (!value.canConvertToExactIntegral()
                || !value.canConvertToLong()
                || value.longValue() < 0
                || value.longValue() > most) {
            throw wrong(name, "a whole number from 0 to " + most);
        }
        return value.longValue();
    }

    long incarnation(String name) {
        String hex = text(name);
        if (hex.isEmpty()) return 0;
        if (!hex.matches("[0-9a-f]{16}")) throw wrong(name, "16 hex digits");
        return Long.parseUnsignedLong(hex, 16);
    }

    /** Nebula writes NaN as null, so a part may be null too. */
    float[] vector(String name, float... defaults) {
        JsonNode value = json.path(name);
        if (isAbsent(value)) return defaults;
        boolean fits = value.isArray() && value.size() == defaults.length;
        for (int i = 0; fits && i < defaults.length; i++) {
            JsonNode part = value.get(i);
            if (part.isNumber()) defaults[i] = part.floatValue();
            fits = part.isNull() || (part.isNumber() && Float.isFinite(defaults[i]));
        }
        if (!fits) throw wrong(name, "an array of %d numbers that fit a float".formatted(defaults.length));
        return defaults;
    }

    public List<String> texts(String name, int most) {
        JsonNode value = json.path(name);
        if (isAbsent(value)) return List.of();
        if (!value.isArray() || !value.valueStream().allMatch(JsonNode::isTextual)) {
            throw wrong(name, "an array of strings");
        }
        if (value.size() > most) {
            throw new IllegalArgumentException(
                    "%s: there are %d, over the limit of %d".formatted(name, value.size(), most));
        }
        return value.valueStream().map(JsonNode::textValue).toList();
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull();
    }

    private IllegalArgumentException wrong(String name, String expected) {
        String found = json.path(name).toString();
        return new IllegalArgumentException("%s: expected %s, found %s"
                .formatted(name, expected, found.length() > 60 ? found.substring(0, 60) + "..." : found));
    }
}
