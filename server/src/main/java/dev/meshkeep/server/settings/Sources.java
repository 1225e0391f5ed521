package dev.meshkeep.server.settings;

import dev.meshkeep.schemas.settings.PropertiesFile;
import dev.meshkeep.schemas.settings.Spelling;
import dev.meshkeep.server.errors.Failures;
import dev.meshkeep.server.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads settings from the places where users put them. */
public final class Sources {
    public static final String FILE_VARIABLE = "MESHKEEP_CONFIG";

    private static final Set<String> OTHER_VARIABLES =
            Set.of(FILE_VARIABLE, "MESHKEEP_URL", "MESHKEEP_LOG", "MESHKEEP_TOOLS");
    /** Kubernetes makes these variables up for every Service whose name begins with meshkeep. */
    private static final Pattern SERVICE_LINK =
            Pattern.compile(".*_(SERVICE_(HOST|PORT).*|PORT_\\d+_(TCP|UDP).*|PORT=(tcp|udp)://.*)");

    private Sources() {}

    public static List<GivenSetting> of(Map<String, String> values, String origin) {
        return values.entrySet().stream()
                .map(entry -> new GivenSetting(entry.getKey(), entry.getValue(), origin))
                .toList();
    }

    public static List<GivenSetting> file(Path file) {
        try {
            return of(PropertiesFile.read(file), file.toString());
        } catch (IllegalArgumentException e) {
            throw new UserError(Failures.describe(e), e);
        } catch (IOException e) {
            throw new UserError("cannot read the settings file: " + Failures.describe(e), e);
        }
    }

    public static List<GivenSetting> environment(Map<String, String> variables) {
        Map<String, String> keys = Keys.all().stream().collect(Collectors.toMap(Setting::variable, Setting::name));
        List<GivenSetting> given = new ArrayList<>();
        variables.forEach((variable, value) -> {
            if (!variable.startsWith(Setting.VARIABLE_PREFIX)
                    || value.isBlank()
                    || OTHER_VARIABLES.contains(variable)
                    || SERVICE_LINK.matcher(variable + "=" + value).matches()) {
                return;
            }
            String dotted = variable.substring(Setting.VARIABLE_PREFIX.length())
                    .toLowerCase(Locale.ROOT)
                    .replace('_', '.');
            if (!keys.containsKey(variable) && !dotted.startsWith(Settings.KAFKA_PREFIX)) {
                throw new UserError("the environment variable %s is no setting; did you mean %s?"
                        .formatted(variable, Spelling.nearest(variable, keys.keySet())));
            }
            given.add(new GivenSetting(keys.getOrDefault(variable, dotted), value, variable));
        });
        return given;
    }
}
