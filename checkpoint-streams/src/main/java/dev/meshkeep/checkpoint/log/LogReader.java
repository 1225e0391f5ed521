package dev.meshkeep.checkpoint.log;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.topics.TopicSpec;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Reads stretches of a mesh's topics, outside any consumer group. For one thread. */
public final class LogReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final int API_TIMEOUT_MS = 15_000;

    /** How far in time one partition may be read ahead of another. */
    private static final long LEAD_MS = 30_000;

    private static final int TIME_SAMPLES = 8;

    /** More than there can be markers of transactions in a row, as a rule. */
    private static final int SAMPLE_RECORDS = 16;

    private static final long LEAST_STEP_MS = 1_000;

    private final Admin admin;
    private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer;

    public LogReader(MeshConfig config) {
        // A fetch that waits at the end of the log would hold up the one after a seek.
        this(config, Duration.ofMillis(5));
    }

    /** @param fetchWait how long a broker may hold a fetch that finds nothing */
    public LogReader(MeshConfig config, Duration fetchWait) {
        admin = Admin.create(
                config.kafka(Map.of("default.api.timeout.ms", API_TIMEOUT_MS, "request.timeout.ms", API_TIMEOUT_MS)));
        consumer = config.consumer(Map.of(
                "max.poll.records",
                4_096,
                "max.partition.fetch.bytes",
                2 << 20,
                "fetch.max.bytes",
                16 << 20,
                "receive.buffer.bytes",
                -1,
                "fetch.max.wait.ms",
                (int) fetchWait.toMillis()));
    }

    /** Kafka's id of a topic. A topic that was lost and created again has another. */
    public String idOf(String topic) {
        return describe(topic).topicId().toString();
    }

    /** A topic's settings of time, by name. No limit is {@link Long#MAX_VALUE}. */
    public ToLongFunction<String> settingsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Config settings = answer(admin.describeConfigs(List.of(resource)).values(), resource);
        return name -> timeIn(settings, name);
    }

    /** Of a setting that the broker does not have, this assumes the worst. */
    static long timeIn(Config settings, String name) {
        ConfigEntry entry = settings.get(name);
        if (entry != null && entry.value() != null) {
            long timeMs = Long.parseLong(entry.value());
            return timeMs < 0 ? Long.MAX_VALUE : timeMs;
        }
        return switch (name) {
            case TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG -> 0;
            case TopicConfig.DELETE_RETENTION_MS_CONFIG -> TopicSpec.DELETE_RETENTION.toMillis();
            default -> Long.MAX_VALUE;
        };
    }

    public List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, describe(topic).partitions().size())
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(admin, partitions, OffsetSpec.earliest());
    }

    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return ends(admin, partitions);
    }

    /**
     * The ends, open transactions included. An ack can be read a moment before the versions that were committed with it,
     * so the last stable offsets would not be fresh.
     */
    public static Map<TopicPartition, Long> ends(Admin admin, Collection<TopicPartition> partitions) {
        return offsets(admin, partitions, OffsetSpec.latest());
    }

    /** The ends of what is committed, which can be read without waiting for anyone's transaction. */
    public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
        try {
            return consumer.endOffsets(partitions, Duration.ofMillis(API_TIMEOUT_MS));
        } catch (KafkaException e) {
            throw new UnavailableException("Kafka cannot list offsets: " + e.getMessage(), e);
        }
    }

    /**
     * The first offsets that were logged after a time, or the ends. If the broker's clock was set back and showed that
     * time twice, it is the later moment.
     */
    public Map<TopicPartition, Long> after(Collection<TopicPartition> partitions, long timeMs) {
        Map<TopicPartition, Long> ends = ends(partitions);
        Map<TopicPartition, Long> found = new HashMap<>(ends);
        offsets(admin, partitions, OffsetSpec.forTimestamp(Math.max(0, Math.min(timeMs, Long.MAX_VALUE - 1) + 1)))
                .forEach((partition, offset) -> {
                    if (offset >= 0) found.merge(partition, offset, Math::min);
                });
        if (stepsBack(found, ends)) {
            read(Map.copyOf(found), ends, record -> {
                if (record.timestamp() <= timeMs)
                    found.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
            });
        }
        return found;
    }

    /** Whether samples of a stretch show a time that falls. Kafka's index knows only the highest time so far. */
    private boolean stepsBack(Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends) {
        Map<Integer, Long> highestMs = new HashMap<>();
        Map<TopicPartition, Long> sampledTo = new HashMap<>();
        AtomicBoolean fell = new AtomicBoolean();
        for (int sample = 0; sample <= TIME_SAMPLES && !fell.get(); sample++) {
            Map<TopicPartition, Long> starts = new HashMap<>();
            Map<TopicPartition, Long> stops = new HashMap<>();
            for (Map.Entry<TopicPartition, Long> first : from.entrySet()) {
                long end = ends.getOrDefault(first.getKey(), 0L);
                long span = end - first.getValue() - SAMPLE_RECORDS;

                long start = Math.max(
                        sampledTo.getOrDefault(first.getKey(), 0L),
                        first.getValue() + Math.max(0, span) * sample / TIME_SAMPLES);
                if (start >= end) continue;
                starts.put(first.getKey(), start);
                stops.put(first.getKey(), Math.min(end, start + SAMPLE_RECORDS));
            }
            if (starts.isEmpty()) break;
            sampledTo.putAll(stops);
            read(starts, stops, record -> {
                if (highestMs.merge(record.partition(), record.timestamp(), Math::max) - record.timestamp()
                        > LEAST_STEP_MS) fell.set(true);
            });
        }
        return fell.get();
    }

    /** When the first record of a partition was logged, if it has one. */
    public OptionalLong firstLoggedAt(Collection<TopicPartition> partitions) {
        return list(admin, partitions, OffsetSpec.forTimestamp(0)).values().stream()
                .filter(first -> first.offset() >= 0)
                .mapToLong(first -> first.timestamp())
                .min();
    }

    /** Reads all that a topic holds. */
    public void readAll(String topic, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        List<TopicPartition> partitions = partitionsOf(topic);
        read(starts(partitions), ends(partitions), visitor);
    }

    /** Reads the committed records from some offsets up to others, with the partitions roughly in step. */
    public void read(
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> to,
            Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        Map<TopicPartition, Long> reachedMs = new HashMap<>();
        seek(from);
        from.keySet().forEach(partition -> reachedMs.put(partition, 0L));
        long lastProgress = System.nanoTime();
        while (true) {
            reachedMs.keySet().removeIf(p -> consumer.position(p) >= to.getOrDefault(p, 0L));
            if (reachedMs.isEmpty()) return;
            long limitMs = Collections.min(reachedMs.values()) + LEAD_MS;
            readOnly(p -> reachedMs.getOrDefault(p, Long.MAX_VALUE) <= limitMs);
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            for (TopicPartition partition : records.partitions()) {
                long end = to.getOrDefault(partition, 0L);
                List<ConsumerRecord<byte[], byte[]>> some = records.records(partition);
                for (ConsumerRecord<byte[], byte[]> record : some) {
                    if (record.offset() < end) visitor.accept(record);
                }
                reachedMs.put(partition, some.get(some.size() - 1).timestamp());
            }
            if (!records.nextOffsets().isEmpty()) {
                lastProgress = System.nanoTime();
            } else if (System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
                throw new UnavailableException("Kafka does not deliver " + reachedMs.keySet());
            }
        }
    }

    /** Reads the records at some offsets of a partition, which are in rising order. */
    public void pick(TopicPartition partition, long[] offsets, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        for (int first = 0, last = 0; first < offsets.length; first = ++last) {
            while (last + 1 < offsets.length && offsets[last + 1] - offsets[last] < 10_000) last++;
            int[] next = {first};
            read(Map.of(partition, offsets[first]), Map.of(partition, offsets[last] + 1), record -> {
                while (offsets[next[0]] < record.offset()) next[0]++;
                if (offsets[next[0]] == record.offset()) visitor.accept(record);
            });
        }
    }

    /** Begins to follow partitions from these offsets, with {@link #poll}. */
    public void seek(Map<TopicPartition, Long> from) {
        consumer.assign(from.keySet());
        consumer.resume(from.keySet());
        from.forEach(consumer::seek);
    }

    public ConsumerRecords<byte[], byte[]> poll(Duration wait) {
        return consumer.poll(wait);
    }

    private void readOnly(Predicate<TopicPartition> wanted) {
        Set<TopicPartition> all = consumer.assignment();
        consumer.pause(all.stream().filter(wanted.negate()).toList());
        consumer.resume(all.stream().filter(wanted).toList());
    }

    private TopicDescription describe(String topic) {
        return answer(admin.describeTopics(List.of(topic)).topicNameValues(), topic);
    }

    private static <K, V> V answer(Map<K, ? extends Future<V>> answers, K key) {
        try {
            return UnavailableException.await(Objects.requireNonNull(answers.get(key)));
        } catch (KafkaException e) {
            throw new UnavailableException("Kafka cannot describe %s: %s".formatted(key, e.getMessage()), e);
        }
    }

    private static Map<TopicPartition, Long> offsets(
            Admin admin, Collection<TopicPartition> partitions, OffsetSpec spec) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        list(admin, partitions, spec).forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    private static Map<TopicPartition, ListOffsetsResultInfo> list(
            Admin admin, Collection<TopicPartition> partitions, OffsetSpec spec) {
        try {
            return UnavailableException.await(admin.listOffsets(
                            partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> spec)),
                            new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED).timeoutMs(API_TIMEOUT_MS))
                    .all());
        } catch (KafkaException e) {
            throw new UnavailableException("Kafka cannot list offsets: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        // An interrupt would cut the closing short, and leave the clients' threads behind.
        boolean interrupted = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        admin.close(Duration.ofSeconds(1));
        if (interrupted) Thread.currentThread().interrupt();
    }
}
