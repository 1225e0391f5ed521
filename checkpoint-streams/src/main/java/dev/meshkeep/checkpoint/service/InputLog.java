package dev.meshkeep.checkpoint.service;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.store.Changelog;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches over the checkpoints topic. The store's committed offsets are the record of how far it has read, and their
 * number is the record of how many partitions the mesh has.
 */
final class InputLog implements Changelog.Origin {
    private static final Duration REMOVALS_SURELY_KEPT = TopicSpec.DELETE_RETENTION.dividedBy(2);

    private static final Logger LOG = LoggerFactory.getLogger(InputLog.class);

    private final Admin admin;
    private final Topics topics;
    private final boolean skipLostInput;
    private final int partitions;
    private final String id;
    private Map<TopicPartition, Long> trimmedTo = Map.of();

    InputLog(Admin admin, Topics topics, boolean skipLostInput) {
        this.admin = admin;
        this.topics = topics;
        this.skipLostInput = skipLostInput;
        Map<String, TopicDescription> found = describe();
        partitions = Objects.requireNonNull(found.get(topics.entities()))
                .partitions()
                .size();
        id = Stream.of(topics.entities(), topics.control())
                .map(topic -> Objects.requireNonNull(found.get(topic)).topicId().toString())
                .collect(Collectors.joining(" "));
    }

    int partitions() {
        return partitions;
    }

    /**
     * Checks the log, and commits where to begin: on the mesh's first start, so that no offset is ever guessed, and
     * after a gap that may be skipped, so that the next start finds none.
     */
    void open() {
        Map<TopicPartition, Long> committed = check();
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        offsets(OffsetSpec.earliest()).forEach((partition, start) -> {
            if (committed.isEmpty() || (skipLostInput && start > committed.getOrDefault(partition, 0L))) {
                starts.put(partition, new OffsetAndMetadata(start));
            }
        });
        if (starts.isEmpty()) return;
        try {
            await(admin.alterConsumerGroupOffsets(topics.mesh(), starts).all());
        } catch (KafkaException e) {
            if (committed().isEmpty()) throw e; // Otherwise another instance was first.
        }
    }

    /** How many requests to these partitions are not committed. */
    long lag(Map<TopicPartition, Long> committed, Set<Integer> wanted) {
        Map<TopicPartition, Long> ends = offsets(OffsetSpec.latest());
        return committed.entrySet().stream()
                .filter(next -> wanted.contains(next.getKey().partition()))
                .mapToLong(next -> Math.max(0, ends.getOrDefault(next.getKey(), 0L) - next.getValue()))
                .sum();
    }

    /** Throws {@link LogException} if the store must not go on, and otherwise gives its committed offsets. */
    private Map<TopicPartition, Long> check() {
        // The starts come first: read second, they could show another instance's trim beyond the offsets that we saw.
        Map<TopicPartition, Long> starts = offsets(OffsetSpec.earliest());
        Map<TopicPartition, Long> committed = committed();
        int recorded = committed.isEmpty() ? partitions : committed.size();
        describe().forEach((name, topic) -> {
            if (topic.partitions().size() != recorded) {
                throw new LogException(("the topic %s has %d partitions, but the mesh was made with %d. Keys would be "
                                + "looked for in the wrong place; export the world and import it into a new mesh")
                        .formatted(name, topic.partitions().size(), recorded));
            }
        });
        starts.forEach((partition, start) -> {
            long next = committed.getOrDefault(partition, 0L);
            if (start > next) reportGap(partition, next, start);
        });
        return committed;
    }

    private void reportGap(TopicPartition partition, long next, long start) {
        String gap = "offsets %d to %d of partition %d of %s were deleted before the store committed them"
                .formatted(next, start - 1, partition.partition(), partition.topic());
        if (!skipLostInput) {
            throw new LogException(
                    gap + ". The saves among them are lost, and the first may have been acknowledged. To go on "
                            + "without them, stop every worker and start once with --skip-lost-input");
        }
        LOG.warn("Skipping lost input: {}", gap);
    }

    /** Checks the log, deletes the requests that have a committed verdict, and gives the committed offsets. */
    Map<TopicPartition, Long> trim() {
        Map<TopicPartition, Long> committed = check();
        if (!committed.equals(trimmedTo)) {
            Map<TopicPartition, RecordsToDelete> judged = new HashMap<>();
            committed.forEach((partition, offset) -> judged.put(partition, RecordsToDelete.beforeOffset(offset)));
            await(admin.deleteRecords(judged).all());
            trimmedTo = committed;
        }
        return committed;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public boolean mayHaveDroppedRemovals(int partition, long offset, long currentAtMs) {
        if (Math.abs(System.currentTimeMillis() - currentAtMs) < REMOVALS_SURELY_KEPT.toMillis()) return false;
        TopicPartition changelog = new TopicPartition(topics.entities(), partition);
        long end = await(admin.listOffsets(Map.of(changelog, OffsetSpec.latest()))
                        .partitionResult(changelog))
                .offset();
        return end > offset + 2; // A commit marker follows the last record.
    }

    private Map<String, TopicDescription> describe() {
        List<String> names = List.of(topics.checkpoints(), topics.entities(), topics.control());
        return new TreeMap<>(await(admin.describeTopics(names).allTopicNames()));
    }

    private Map<TopicPartition, Long> offsets(OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> asked = IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(p -> new TopicPartition(topics.checkpoints(), p), p -> which));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listOffsets(asked).all()).forEach((partition, at) -> offsets.put(partition, at.offset()));
        return offsets;
    }

    private Map<TopicPartition, Long> committed() {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listConsumerGroupOffsets(topics.mesh()).partitionsToOffsetAndMetadata())
                .forEach((partition, at) -> {
                    if (at != null && partition.topic().equals(topics.checkpoints())) {
                        offsets.put(partition, at.offset());
                    }
                });
        return offsets;
    }

    private static <T> T await(KafkaFuture<T> future) {
        return UnavailableException.await(future);
    }
}
