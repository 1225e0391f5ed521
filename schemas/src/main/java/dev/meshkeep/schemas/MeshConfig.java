package dev.meshkeep.schemas;

import dev.meshkeep.schemas.settings.ClientKeys;
import dev.meshkeep.schemas.settings.PropertiesFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How to reach a mesh: the contents of a {@code client.properties} file.
 *
 * <p>Keys that start with {@code meshkeep.}, {@code cache.} or {@code schema-registry.} are Meshkeep's. Any other key,
 * with or without the prefix {@code kafka.}, goes to every Kafka client. One that looks like a slip is refused.
 */
public final class MeshConfig {
    /** The key of the mesh's name, which prefixes its topics. */
    public static final String NAME = "meshkeep.name";

    public static final String DEFAULT_NAME = "meshkeep";

    /** Kafka's topics refuse what is too large. The producer's own check only has to stay out of the way. */
    private static final int MAX_REQUEST_BYTES = 100 << 20;

    private static final List<String> OWN_PREFIXES = List.of("meshkeep.", "cache.", "schema-registry.");

    /**
     * With Kafka's defaults, a broker that hangs holds its clients for minutes after the cluster has replaced it. A TLS
     * or SASL handshake has no timeout at all, so only fresh metadata, or starting over, gets a client out of one.
     */
    private static final Map<String, Integer> FAILOVER = Map.of(
            "request.timeout.ms", 5_000,
            "metadata.max.age.ms", 3_000,
            "metadata.recovery.rebootstrap.trigger.ms", 5_000,
            "socket.connection.setup.timeout.ms", 2_000,
            "socket.connection.setup.timeout.max.ms", 5_000);

    /** The only values that keep the guarantees. An empty list means that the key is not the user's to set. */
    private static final Map<String, List<String>> GUARDED = Map.ofEntries(
            Map.entry("acks", List.of("all", "-1")),
            Map.entry("enable.idempotence", List.of("true")),
            Map.entry("isolation.level", List.of("read_committed")),
            Map.entry("processing.guarantee", List.of("exactly_once_v2")),
            Map.entry("enable.auto.commit", List.of("false")),
            Map.entry("max.in.flight.requests.per.connection", List.of("1")),
            Map.entry("auto.offset.reset", List.of()),
            Map.entry("retries", List.of()),
            Map.entry("delivery.timeout.ms", List.of()),
            Map.entry("transactional.id", List.of()),
            Map.entry("group.id", List.of()),
            Map.entry("group.instance.id", List.of()));

    private final Map<String, String> settings;
    private final Map<String, String> kafka = new TreeMap<>();
    private final Topics topics;

    private MeshConfig(Map<String, String> settings) {
        this.settings = Map.copyOf(settings);
        this.topics = new Topics(settings.getOrDefault(NAME, DEFAULT_NAME).strip());
        settings.forEach((key, value) -> {
            ClientKeys.check(key);
            if (OWN_PREFIXES.stream().noneMatch(key::startsWith)) {
                String name = key.replaceFirst("^kafka\\.", "");
                checkKafkaSetting(name, value);
                String other = kafka.put(name, value);
                if (other != null && !other.equals(value)) {
                    throw new IllegalArgumentException(
                            "'%s' and 'kafka.%1$s' are one setting, and have different values".formatted(name));
                }
            }
        });
    }

    public static MeshConfig of(Map<String, String> settings) {
        return new MeshConfig(settings);
    }

    /** Reads a properties file, such as the one that {@code meshkeep start} writes into its data folder. */
    public static MeshConfig load(Path file) {
        Map<String, String> settings;
        try {
            settings = PropertiesFile.read(file);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the mesh's settings from %s: %s".formatted(file, e), e);
        }
        try {
            return of(settings);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    /** Refuses a Kafka client setting that would weaken a guarantee. */
    public static void checkKafkaSetting(String name, String value) {
        List<String> allowed = GUARDED.get(name.replaceFirst("^((main|restore|global)\\.)?(producer|consumer)\\.", ""));
        if (allowed != null && !allowed.contains(value.strip().toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException(
                    "the Kafka setting %s=%s could lose or repeat saves; remove it".formatted(name, value));
        }
    }

    /** A copy with one setting added or replaced. */
    public MeshConfig with(String key, String value) {
        Map<String, String> changed = new HashMap<>(settings);
        changed.put(key, value);
        return of(changed);
    }

    /** Every setting as it was given, secrets included. */
    public Map<String, String> settings() {
        return settings;
    }

    public Topics topics() {
        return topics;
    }

    /** The given defaults for a Kafka client, overlaid by the user's settings. */
    public Map<String, Object> kafka(Map<String, ?> defaults) {
        if (!kafka.containsKey("bootstrap.servers")) {
            throw new IllegalArgumentException("the mesh's settings have no bootstrap.servers; "
                    + "`meshkeep start` writes a client.properties with them into its data folder");
        }
        Map<String, Object> merged = new HashMap<>(defaults);
        merged.putIfAbsent("enable.metrics.push", false);
        merged.putIfAbsent("reconnect.backoff.max.ms", 250);
        FAILOVER.forEach(merged::putIfAbsent);
        merged.putAll(kafka);
        return merged;
    }

    /** An idempotent producer that waits for every replica. */
    public Producer<byte[], byte[]> producer(Map<String, ?> defaults) {
        Map<String, Object> all = kafka(defaults);
        all.put("acks", "all");
        all.put("enable.idempotence", true);
        // A broker takes any sequence number from a producer that it does not know, as after a restart. A request
        // that it refused just before would be out of order for ever, and the ack of the later one would cover it.
        all.put("max.in.flight.requests.per.connection", 1);
        all.putIfAbsent("linger.ms", 0);
        all.putIfAbsent("max.request.size", MAX_REQUEST_BYTES);
        if (all.get("delivery.timeout.ms") instanceof Integer deliveryMs) {
            // Kafka refuses a producer whose single request may outlast a delivery, as a user's setting could have it.
            long mostMs = deliveryMs - number(all, "linger.ms");
            all.put("request.timeout.ms", (int) Math.min(mostMs, number(all, "request.timeout.ms")));
        }
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer that reads committed records, and throws at a gap unless the defaults say where to reset to. */
    public Consumer<byte[], byte[]> consumer(Map<String, ?> defaults) {
        Map<String, Object> all = kafka(defaults);
        all.put("isolation.level", "read_committed");
        all.put("enable.auto.commit", false);
        all.put("allow.auto.create.topics", false);
        all.putIfAbsent("auto.offset.reset", "none");
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public Admin admin() {
        return Admin.create(kafka(Map.of()));
    }

    private static long number(Map<String, Object> settings, String key) {
        return (Long) ConfigDef.parseType(key, String.valueOf(settings.get(key)), ConfigDef.Type.LONG);
    }

    @Override
    public String toString() {
        return "mesh %s at %s".formatted(topics.mesh(), kafka.getOrDefault("bootstrap.servers", "no address"));
    }
}
