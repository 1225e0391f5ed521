package dev.meshkeep.server.settings;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.settings.Spelling;
import dev.meshkeep.server.errors.UserError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The settings of a service, all of them checked. */
public final class Settings {
    static final String KAFKA_PREFIX = "kafka.";

    private final Map<String, String> values = new HashMap<>();

    /** A later entry overrides an earlier one, and an empty value brings back the default. */
    public Settings(List<GivenSetting> given) {
        Map<String, GivenSetting> strongest = new TreeMap<>();
        given.forEach(entry -> strongest.put(entry.key(), entry));
        for (GivenSetting entry : strongest.values()) {
            check(entry);
            if (!entry.value().isEmpty() || entry.key().startsWith(KAFKA_PREFIX)) {
                values.put(entry.key(), entry.value());
            }
        }
    }

    /** Settings given in code, with the keys of the file. */
    public static Settings of(Map<String, String> values) {
        return new Settings(Sources.of(values, "the settings"));
    }

    /** The value of a setting that has a default, or that is needed now. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new UserError("the setting '%s' is needed".formatted(setting.name())));
    }

    public <T> Optional<T> find(Setting<T> setting) {
        String text = values.getOrDefault(setting.name(), setting.fallback());
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(setting.kind().parser().apply(text));
    }

    /** What these settings say of how to reach the mesh. It has no address where the embedded broker is to be used. */
    public MeshConfig meshConfig() {
        Map<String, String> client = new HashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(KAFKA_PREFIX)) {
                client.put(key.substring(KAFKA_PREFIX.length()), value);
            } else if (key.startsWith("schema-registry.")) {
                client.put(key, value);
            }
        });
        client.computeIfPresent(
                Keys.REGISTRY_AUTO_REGISTER.name(),
                (key, text) -> get(Keys.REGISTRY_AUTO_REGISTER).toString());
        client.put(MeshConfig.NAME, get(Keys.NAME));
        find(Keys.BOOTSTRAP_SERVERS).ifPresent(servers -> client.put("bootstrap.servers", servers));
        return MeshConfig.of(client);
    }

    private static void check(GivenSetting entry) {
        if (entry.key().startsWith(KAFKA_PREFIX)) {
            KafkaKeys.check(entry);
            return;
        }
        Setting<?> setting = Keys.all().stream()
                .filter(known -> known.name().equals(entry.key()))
                .findFirst()
                .orElseThrow(() -> unknown(entry));
        try {
            if (!entry.value().isEmpty()) {
                var unused = setting.kind().parser().apply(entry.value());
            }
        } catch (IllegalArgumentException e) {
            boolean hidden = setting.isSecret() || entry.value().contains("@");
            throw entry.mistake("%s must be %s%s"
                    .formatted(entry.key(), e.getMessage(), hidden ? "" : ", not '%s'".formatted(entry.value())));
        }
    }

    private static UserError unknown(GivenSetting entry) {
        String meant = KafkaKeys.isKnown(entry.key())
                ? KAFKA_PREFIX + entry.key()
                : Spelling.nearest(
                        entry.key(), Keys.all().stream().map(Setting::name).toList());
        return entry.mistake("there is no setting '%s'; did you mean '%s'?".formatted(entry.key(), meant));
    }
}
