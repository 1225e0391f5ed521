package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The disk that the history will take on the brokers if saves go on as they do now, before any compression. */
record DiskEstimate(double versionsPerSecond, double bytesPerSecond, int replicas) {
    /** A record's lengths, offset and time in a Kafka batch. */
    private static final int RECORD_OVERHEAD_BYTES = 10;

    static DiskEstimate sample(MeshConfig config, TopicSpec entities, Duration time) {
        List<TopicPartition> partitions = IntStream.range(0, entities.partitions())
                .mapToObj(partition -> new TopicPartition(entities.name(), partition))
                .toList();
        try (Consumer<byte[], byte[]> consumer = config.consumer(Map.of("fetch.max.wait.ms", 50))) {
            consumer.assign(partitions);
            consumer.endOffsets(partitions).forEach(consumer::seek);
            long versions = 0;
            long bytes = 0;
            long start = System.nanoTime();
            while (System.nanoTime() - start < time.toNanos()) {
                for (ConsumerRecord<byte[], byte[]> version : consumer.poll(Duration.ofMillis(50))) {
                    versions++;
                    bytes += version.serializedKeySize() + version.serializedValueSize() + RECORD_OVERHEAD_BYTES;
                }
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            return new DiskEstimate(versions / seconds, bytes / seconds, entities.replicas());
        }
    }

    double historyBytes(Duration window) {
        return bytesPerSecond * window.toSeconds() * replicas;
    }

    Finding finding(Duration window) {
        if (versionsPerSecond == 0) {
            return Finding.ok("disk", "nothing is being saved now, so there is no rate to estimate from");
        }
        return Finding.ok(
                "disk",
                "%.0f versions a second of %.0f bytes: %.1f GB for %d min of history on %d replica(s), besides the world itself"
                        .formatted(
                                versionsPerSecond,
                                bytesPerSecond / versionsPerSecond,
                                historyBytes(window) / 1e9,
                                window.toMinutes(),
                                replicas));
    }
}
