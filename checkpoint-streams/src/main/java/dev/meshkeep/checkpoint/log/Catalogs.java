package dev.meshkeep.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.schemas.wire.UndecodableException;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Moves a world's schemas along with its records, whose states cannot be read without them. */
public final class Catalogs {
    private static final Codec<Map<String, byte[]>> BY_KEY = Codecs.mapOf(Codecs.STRING, Codecs.LARGE_BYTES);
    private static final Framing<Assignment> FRAMING = Wire.singleObject().assignments();

    private Catalogs() {}

    /** Adds the schemas that the assignments topic has gained. */
    public static void readNew(Tail assignments, Framing<Assignment> framing, SchemaCatalog catalog) {
        assignments.readNew(() -> {}, logged -> {
            if (logged.value() != null && SchemaCatalog.isKey(new String(logged.key(), UTF_8))) {
                catalog.apply(framing.decode(logged.value()).getBody());
            }
        });
    }

    public static SchemaCatalog read(MeshConfig config) {
        SchemaCatalog catalog = new SchemaCatalog();
        try (Tail tail = new Tail(config, config.topics().assignments())) {
            readNew(tail, Wire.of(config).assignments(), catalog);
        }
        return catalog;
    }

    /** Gives a mesh the schemas that it lacks. */
    public static void publish(SchemaCatalog catalog, MeshConfig config) {
        Map<String, Object> wanted = catalog.assignments();
        if (wanted.isEmpty()) return;
        Map<String, Object> present = read(config).assignments();
        wanted.entrySet()
                .removeIf(entry -> present.containsKey(entry.getKey())
                        && !(entry.getValue() instanceof PublishedSchema schema && schema.getInUse()));
        Framing<Assignment> framing = Wire.of(config).assignments();
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            wanted.forEach((key, body) -> sent.add(producer.send(new ProducerRecord<>(
                    config.topics().assignments(),
                    0,
                    key.getBytes(UTF_8),
                    framing.encode(new Assignment(System.currentTimeMillis(), body))))));
            sent.forEach(KafkaFutures::await);
        }
    }

    /** Its assignments by key, each in Avro's single-object encoding, which names its own version. */
    public static Map<String, byte[]> entriesOf(SchemaCatalog catalog) {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        catalog.assignments().forEach((key, body) -> entries.put(key, FRAMING.encode(new Assignment(0L, body))));
        return entries;
    }

    public static SchemaCatalog of(Collection<byte[]> entries) {
        SchemaCatalog catalog = new SchemaCatalog();
        entries.forEach(entry -> catalog.apply(FRAMING.decode(entry).getBody()));
        return catalog;
    }

    public static byte[] encode(SchemaCatalog catalog) {
        return BY_KEY.encode(entriesOf(catalog));
    }

    /** Throws an {@link IllegalArgumentException} at damage. */
    public static SchemaCatalog decode(byte[] bytes) {
        try {
            return of(BY_KEY.decode(bytes).values());
        } catch (UndecodableException | StateException e) {
            throw new IllegalArgumentException("the schemas are damaged: " + e.getMessage(), e);
        }
    }
}
