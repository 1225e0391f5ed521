package dev.meshkeep.schemas.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads the topic in which a mesh describes itself. For one thread at a time. */
public final class LayoutTopic implements AutoCloseable {
    /** How long a process that starts waits for it. */
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TopicPartition partition;
    private final Consumer<byte[], byte[]> consumer;

    public LayoutTopic(MeshConfig config) {
        partition = new TopicPartition(config.topics().layout(), 0);
        consumer = config.consumer(Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 10));
        consumer.assign(List.of(partition));
    }

    /** Meets every key and value that was written before this call and has not been met yet. */
    public void readNew(Duration timeout, BiConsumer<String, byte[]> visitor) {
        long startNanos = System.nanoTime();
        long end = consumer.endOffsets(List.of(partition), timeout).getOrDefault(partition, 0L);
        while (consumer.position(partition, timeout) < end) {
            if (System.nanoTime() - startNanos > timeout.toNanos()) {
                throw new TimeoutException("cannot read the topic " + partition.topic());
            }
            for (ConsumerRecord<byte[], byte[]> entry : consumer.poll(Duration.ofMillis(100))) {
                if (entry.key() != null && entry.value() != null) {
                    visitor.accept(new String(entry.key(), UTF_8), entry.value());
                }
            }
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
