package dev.meshkeep.ops.settings;

import dev.meshkeep.ops.cli.UserError;

/** A setting as the user gave it, and where. */
record Given(String key, String value, String origin) {
    Given {
        key = key.strip();
        value = value.strip().replaceFirst("^([\"'])([^\"']*)\\1$", "$2");
    }

    UserError mistake(String problem) {
        return new UserError(origin + ": " + problem);
    }
}
