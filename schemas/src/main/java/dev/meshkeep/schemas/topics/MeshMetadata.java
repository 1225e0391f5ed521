package dev.meshkeep.schemas.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.schemas.kafka.LayoutTopic;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * What a mesh recorded about itself, and can never change back. It is JSON, because it must be readable before the
 * framing of the other topics is known.
 *
 * @param usesRegistry whether the topics may hold values that only a schema registry can decode
 */
public record MeshMetadata(int partitions, boolean usesRegistry) {
    private static final int FORMAT = 1;
    private static final String KEY = "layout";

    static Optional<MeshMetadata> read(MeshConfig config) {
        Map<String, byte[]> entries = new HashMap<>();
        try (LayoutTopic topic = new LayoutTopic(config)) {
            topic.readNew(LayoutTopic.PATIENCE, entries::put);
        }
        return Optional.ofNullable(entries.get(KEY))
                .map(value -> parse(config.topics().layout(), value));
    }

    void write(MeshConfig config) {
        String json =
                "{\"format\":%s,\"partitions\":%s,\"usesRegistry\":%s}".formatted(FORMAT, partitions, usesRegistry);
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            KafkaFutures.await(producer.send(
                    new ProducerRecord<>(config.topics().layout(), KEY.getBytes(UTF_8), json.getBytes(UTF_8))));
        }
    }

    private static MeshMetadata parse(String topic, byte[] value) {
        String problem = "the topic %s was not written by this version of Meshkeep".formatted(topic);
        try {
            JsonNode json = new ObjectMapper().readTree(value);
            if (json.path("format").asInt() != FORMAT) {
                throw new KafkaException(problem);
            }
            return new MeshMetadata(
                    json.path("partitions").asInt(), json.path("usesRegistry").asBoolean());
        } catch (IOException e) {
            throw new KafkaException(problem, e);
        }
    }
}
