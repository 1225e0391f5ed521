package dev.meshkeep.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.avro.SchemaNormalization.parsingFingerprint64;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.kafka.LayoutTopic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * The schemas of every release that has served a mesh, in its layout topic. A schema is there before the first value
 * that uses it, so one that a fresh look does not find belongs to no release. Safe on any thread.
 */
public final class PublishedSchemas {
    private static final String KEY_PREFIX = "schema/1/";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A run of garbage costs one request a value, and not one connection. */
    private static final long CONNECTED_SECONDS = 5;

    private final MeshConfig config;
    private final Map<String, byte[]> texts = new HashMap<>();
    private @Nullable LayoutTopic topic;

    PublishedSchemas(MeshConfig config) {
        this.config = config;
    }

    /** Publishes what this release writes, and all that it can read. An instance does so before it writes any event. */
    public static void publish(MeshConfig config) {
        List<Schema> schemas = new ArrayList<>(SchemaHistory.all());
        schemas.addAll(Wire.subjects(config.topics()).values());
        publish(config, schemas);
    }

    /** Publishes those of the schemas that are not there yet. */
    public static void publish(MeshConfig config, List<Schema> schemas) {
        Map<String, Schema> missing = new HashMap<>();
        schemas.forEach(schema -> missing.put(keyOf(schema.getName(), parsingFingerprint64(schema)), schema));
        try (LayoutTopic layout = new LayoutTopic(config)) {
            layout.readNew(LayoutTopic.PATIENCE, (key, text) -> missing.remove(key));
        }
        if (missing.isEmpty()) return;
        try (Producer<byte[], byte[]> producer = config.producer(Map.of("batch.size", 1 << 18, "linger.ms", 5))) {
            missing.entrySet().stream()
                    .map(entry -> producer.send(new ProducerRecord<>(
                            config.topics().layout(),
                            entry.getKey().getBytes(UTF_8),
                            entry.getValue().toString().getBytes(UTF_8))))
                    .toList()
                    .forEach(KafkaFutures::await);
        }
    }

    /** Throws {@link RegistryUnavailableException} if it cannot tell. */
    synchronized Optional<Schema> find(String name, long fingerprint) {
        String key = keyOf(name, fingerprint);
        if (!texts.containsKey(key)) readNew();
        return Optional.ofNullable(texts.get(key)).map(text -> new Schema.Parser().parse(new String(text, UTF_8)));
    }

    private void readNew() {
        if (topic == null) {
            topic = new LayoutTopic(config);
            CompletableFuture.delayedExecutor(CONNECTED_SECONDS, TimeUnit.SECONDS)
                    .execute(this::disconnect);
        }
        try {
            topic.readNew(TIMEOUT, (key, text) -> {
                if (key.startsWith(KEY_PREFIX)) texts.put(key, text);
            });
        } catch (RetriableException e) {
            throw new RegistryUnavailableException(
                    "cannot read the schemas in %s: %s"
                            .formatted(config.topics().layout(), e.getMessage()),
                    e);
        }
    }

    synchronized void disconnect() {
        if (topic != null) topic.close();
        topic = null;
    }

    private static String keyOf(String name, long fingerprint) {
        return KEY_PREFIX + SchemaHistory.fileOf(name, fingerprint);
    }
}
