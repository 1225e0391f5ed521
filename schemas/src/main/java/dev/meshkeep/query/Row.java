package dev.meshkeep.query;

import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An entity that a query found, as it was last saved.
 *
 * @param name its display name
 * @param container empty aboard a carrier, and for an entity that is nowhere
 * @param held whether a worker holds it: for a player, whether it is online
 * @param savedAt in Unix milliseconds
 * @param fields what JSON has: {@code Long}, {@code Double}, {@code String}, {@code Boolean}, lists, maps and null
 */
public record Row(
        String key,
        String type,
        String name,
        String scope,
        String container,
        String carrier,
        boolean held,
        long version,
        long savedAt,
        Map<String, @Nullable Object> fields) {
    /** A whole number. Like the others, it throws {@link NoSuchElementException} if the row has no such value. */
    public long getLong(String field) {
        return get(field, Long.class);
    }

    public double getDouble(String field) {
        // JSON has NaN and infinity only as text.
        return fields.get(field) instanceof String text
                ? Double.parseDouble(text)
                : get(field, Number.class).doubleValue();
    }

    /** Text, an enum constant's name or a UUID. */
    public String getString(String field) {
        return get(field, String.class);
    }

    public boolean getBoolean(String field) {
        return get(field, Boolean.class);
    }

    private <T> T get(String field, Class<T> kind) {
        Object value = fields.get(field);
        if (kind.isInstance(value)) return kind.cast(value);
        throw new NoSuchElementException(
                "%s has no %s in %s; its fields are %s".formatted(key, kind.getSimpleName(), field, fields.keySet()));
    }
}
