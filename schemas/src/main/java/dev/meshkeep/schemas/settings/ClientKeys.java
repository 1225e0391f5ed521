package dev.meshkeep.schemas.settings;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Finds the slips among a client's keys. Kafka ignores a key that it does not know, since it may be a plug-in's, and so a
 * misspelt one silently leaves its setting at the default.
 */
public final class ClientKeys {
    /** The keys of Kafka's producer, consumer and admin client. */
    public static final Set<String> KAFKA = Stream.of(
                    ProducerConfig.configNames(), ConsumerConfig.configNames(), AdminClientConfig.configNames())
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private static final List<String> OWN =
            List.of("meshkeep.name", "meshkeep.url", "meshkeep.token", "meshkeep.lifeline");
    private static final List<String> PREFIXES = List.of("meshkeep", "kafka", "cache", "schema-registry");

    /** What is left of a key that was typed with a space for its first dot. */
    private static final Set<String> STUMPS = Set.of("meshkeep", "security", "sasl", "ssl");

    /** How Kafka Streams addresses a setting to one of its clients. */
    private static final String FOR_ONE_CLIENT = "^((main|restore|global)\\.)?(producer|consumer|admin)\\.";

    private ClientKeys() {}

    /** Refuses a key of a {@code client.properties} that looks like a slip. The cache and the registry check their own. */
    public static void check(String key) {
        if (OWN.contains(key) || key.startsWith("cache.") || key.startsWith("schema-registry.")) return;
        if (key.startsWith("meshkeep.")) throw unknown(key, Spelling.nearest(key, OWN));
        if (key.equals("name") || key.equals("mesh.name")) throw unknown(key, OWN.get(0));
        if (STUMPS.contains(key)) {
            throw new IllegalArgumentException("there is no setting '%s'; a key has no spaces in it".formatted(key));
        }
        String name = key.replaceFirst("^kafka\\.", "");
        if (KAFKA.contains(name)) return;
        Optional<String> meant =
                meantOf(name, KAFKA).or(() -> name.equals(key) ? withAnotherPrefix(key) : Optional.empty());
        if (meant.isPresent()) throw unknown(key, meant.get());
    }

    /** The known key for which a Kafka key is a slip, if it is one. */
    public static Optional<String> meantOf(String name, Collection<String> known) {
        String bare = name.replaceFirst(FOR_ONE_CLIENT, "");
        if (known.contains(name) || known.contains(bare)) return Optional.empty();
        return slipFor(bare, known).map(meant -> name.substring(0, name.length() - bare.length()) + meant);
    }

    private static Optional<String> withAnotherPrefix(String key) {
        // Confluent's plug-ins have keys that begin so.
        if (key.startsWith("schema.registry.")) return Optional.empty();
        Optional<String> own = slipFor(key, OWN);
        int dot = key.indexOf('.');
        return own.isPresent() || dot < 0
                ? own
                : slipFor(key.substring(0, dot), PREFIXES).map(prefix -> prefix + key.substring(dot));
    }

    private static Optional<String> slipFor(String typed, Collection<String> known) {
        String plain = typed.toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
        String nearest = Spelling.nearest(plain, known);
        return Spelling.distance(plain, nearest) <= (nearest.length() < 8 ? 1 : 2)
                ? Optional.of(nearest)
                : Optional.empty();
    }

    private static IllegalArgumentException unknown(String key, String meant) {
        return new IllegalArgumentException("there is no setting '%s'; did you mean '%s'?".formatted(key, meant));
    }
}
