package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/**
 * Deletes the replies that every live worker has had time to read. Kafka's own retention would count the time for which
 * it was away, and a leap of its clock. This counts only the rounds in which it answered. For one thread.
 */
public final class ReplyRetention {
    /** For how long a reply stays, while Kafka and the service run. */
    public static final Duration KEPT = Duration.ofMinutes(15);

    static final Duration ROUND = Duration.ofSeconds(10);

    private final Admin admin;
    private final List<TopicPartition> partitions;
    private final Deque<Map<TopicPartition, Long>> earlierEnds = new ArrayDeque<>();

    ReplyRetention(Admin admin, Topics topics, int partitionCount) {
        this.admin = admin;
        partitions = IntStream.range(0, partitionCount)
                .mapToObj(partition -> new TopicPartition(topics.replies(), partition))
                .toList();
    }

    void round() {
        earlierEnds.add(LogReader.ends(admin, partitions));
        if (earlierEnds.size() <= KEPT.dividedBy(ROUND)) return;
        Map<TopicPartition, RecordsToDelete> read = new HashMap<>();
        earlierEnds.remove().forEach((partition, end) -> read.put(partition, RecordsToDelete.beforeOffset(end)));
        UnavailableException.await(admin.deleteRecords(read).all());
    }
}
