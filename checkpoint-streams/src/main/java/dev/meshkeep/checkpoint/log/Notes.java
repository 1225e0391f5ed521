package dev.meshkeep.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Small facts about a mesh that must outlive every process: times, by name, in its compacted layout topic. */
public final class Notes {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int FORMAT = 1;

    private Notes() {}

    /** The times of the notes whose names start with a prefix, by the rest of the name. */
    public static Map<String, Long> read(LogReader log, Topics topics, String prefix) {
        Map<String, Long> notes = new HashMap<>();
        log.readAll(topics.layout(), record -> {
            String name = new String(record.key(), UTF_8);
            if (name.startsWith(prefix)) notes.put(name.substring(prefix.length()), timeOf(name, record.value()));
        });
        return notes;
    }

    public static void write(MeshConfig config, String name, long atMs) {
        byte[] value = JSON.createObjectNode()
                .put("format", FORMAT)
                .put("at", atMs)
                .toString()
                .getBytes(UTF_8);
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            UnavailableException.await(
                    producer.send(new ProducerRecord<>(config.topics().layout(), name.getBytes(UTF_8), value)));
        }
    }

    private static long timeOf(String name, byte[] value) {
        try {
            JsonNode note = JSON.readTree(value);
            if (note.path("format").asInt() == FORMAT) return note.path("at").asLong();
            throw new KafkaException("the note %s is from a newer version of Meshkeep".formatted(name));
        } catch (IOException e) {
            throw new KafkaException("the note %s is not JSON".formatted(name), e);
        }
    }
}
