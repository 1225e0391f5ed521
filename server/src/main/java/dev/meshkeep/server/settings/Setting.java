package dev.meshkeep.server.settings;

import java.util.Locale;
import java.util.function.Function;

/**
 * One key of the service's settings.
 *
 * @param fallback the default, as a user would write it; empty for none
 * @param isSecret whether the value must stay out of every message
 */
public record Setting<T>(String name, Kind<T> kind, String fallback, String description, boolean isSecret) {
    static final String VARIABLE_PREFIX = "MESHKEEP_";

    /** The environment variable that sets it. */
    public String variable() {
        return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    }

    /**
     * A type of value.
     *
     * @param label stands for the value in the help
     * @param parser throws an {@link IllegalArgumentException} that says what is expected, without the value
     */
    public record Kind<T>(String label, Function<String, T> parser) {}
}
