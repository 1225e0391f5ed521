package dev.meshkeep.schemas.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.schemas.MeshConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * What a mesh recorded about itself, and can never change back. It is JSON, because it must be readable before the
 * framing of the other topics is known.
 *
 * @param usesRegistry whether the topics may hold values that only a schema registry can decode
 */
public record Layout(int partitions, boolean usesRegistry) {
    private static final int FORMAT = 1;
    private static final byte[] KEY = "layout".getBytes(UTF_8);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

    static Optional<Layout> read(MeshConfig config) {
        TopicPartition partition = new TopicPartition(config.topics().layout(), 0);
        Optional<Layout> latest = Optional.empty();
        try (Consumer<byte[], byte[]> consumer =
                config.consumer(Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 10))) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
            long start = System.nanoTime();
            while (consumer.position(partition) < end) {
                if (System.nanoTime() - start > READ_TIMEOUT.toNanos()) {
                    throw new TimeoutException("cannot read the topic " + partition.topic());
                }
                for (ConsumerRecord<byte[], byte[]> entry : consumer.poll(Duration.ofMillis(100))) {
                    if (Arrays.equals(entry.key(), KEY)) {
                        latest = Optional.of(parse(entry));
                    }
                }
            }
        }
        return latest;
    }

    void write(MeshConfig config) {
        String json =
                "{\"format\":%s,\"partitions\":%s,\"usesRegistry\":%s}".formatted(FORMAT, partitions, usesRegistry);
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            Answers.await(producer.send(new ProducerRecord<>(config.topics().layout(), KEY, json.getBytes(UTF_8))));
        }
    }

    private static Layout parse(ConsumerRecord<byte[], byte[]> entry) {
        String problem = "the topic %s was not written by this version of Meshkeep".formatted(entry.topic());
        try {
            JsonNode json = new ObjectMapper().readTree(entry.value());
            if (json.path("format").asInt() != FORMAT) {
                throw new KafkaException(problem);
            }
            return new Layout(
                    json.path("partitions").asInt(), json.path("usesRegistry").asBoolean());
        } catch (IOException e) {
            throw new KafkaException(problem, e);
        }
    }
}
