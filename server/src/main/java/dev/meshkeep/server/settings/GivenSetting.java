package dev.meshkeep.server.settings;

import dev.meshkeep.server.errors.UserError;

/** A setting as the user gave it, and where. */
public record GivenSetting(String key, String value, String origin) {
    public GivenSetting {
        key = key.strip();
        value = value.strip().replaceFirst("^([\"'])([^\"']*)\\1$", "$2");
    }

    UserError mistake(String problem) {
        return new UserError(origin + ": " + problem);
    }
}
