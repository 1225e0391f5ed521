package dev.meshkeep.server.settings;

import dev.meshkeep.schemas.settings.PropertiesFile;
import dev.meshkeep.server.errors.UserError;

/** A setting as the user gave it, and where. */
public record GivenSetting(String key, String value, String origin) {
    public GivenSetting {
        key = key.strip();
        value = PropertiesFile.unquoted(value);
    }

    UserError mistake(String problem) {
        return new UserError(origin + ": " + problem);
    }
}
