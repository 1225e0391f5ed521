package dev.meshkeep.server.settings;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.settings.ClientKeys;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.StreamsConfig;

/** Checks the settings that pass through to Kafka's clients. */
final class KafkaKeys {
    private static final Set<String> KNOWN = Stream.of(
                    ClientKeys.KAFKA, StreamsConfig.configDef().names())
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private KafkaKeys() {}

    static boolean isKnown(String name) {
        return KNOWN.contains(name);
    }

    /** A key that Kafka does not know may be a plug-in's, so it is refused only if it looks like a slip. */
    static void check(GivenSetting entry) {
        String name = entry.key().substring(Settings.KAFKA_PREFIX.length());
        try {
            MeshConfig.checkKafkaSetting(name, entry.value());
        } catch (IllegalArgumentException weakening) {
            throw entry.mistake(String.valueOf(weakening.getMessage()));
        }
        ClientKeys.meantOf(name, KNOWN).ifPresent(meant -> {
            throw entry.mistake("Kafka has no setting '%s'; did you mean 'kafka.%s'?".formatted(name, meant));
        });
    }
}
