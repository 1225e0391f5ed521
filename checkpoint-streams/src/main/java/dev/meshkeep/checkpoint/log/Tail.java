package dev.meshkeep.checkpoint.log;

import dev.meshkeep.schemas.MeshConfig;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads what a topic has gained since the last look. It connects at the first one. For one thread. */
public final class Tail implements AutoCloseable {
    private final MeshConfig config;
    private final List<TopicPartition> partition;
    private @Nullable LogReader log;
    private Map<TopicPartition, Long> starts = Map.of();
    private Map<TopicPartition, Long> readUpTo = Map.of();

    /** @param topic one with a single partition */
    public Tail(MeshConfig config, String topic) {
        this.config = config;
        partition = List.of(new TopicPartition(topic, 0));
    }

    /** Meets the new records.
     *
     * @param startsOver runs before the topic is read from its start: at first, after a failure, and once it was trimmed */
    public void readNew(Runnable startsOver, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        if (log == null) log = new LogReader(config);
        Map<TopicPartition, Long> first = log.starts(partition);
        Map<TopicPartition, Long> ends = log.stableEnds(partition);
        if (!first.equals(starts)) {
            startsOver.run();
            readUpTo = first;
        }
        starts = Map.of();
        if (!ends.equals(readUpTo)) log.read(readUpTo, ends, visitor);
        starts = first;
        readUpTo = ends;
    }

    @Override
    public void close() {
        if (log != null) log.close();
    }
}
