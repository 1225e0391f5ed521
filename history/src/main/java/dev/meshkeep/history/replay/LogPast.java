package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.entity.PoseRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The past as the entities topic keeps it. It needs Kafka, and no service. */
public final class LogPast implements Past {
    private static final long FIRST_STEP_BACK = 50_000;

    private final MeshConfig config;
    private final String topic;
    private final @Nullable Map<Integer, Long> compactedUpTo;

    public LogPast(MeshConfig config) {
        this(config, null);
    }

    /**
     * @param compactedUpTo by partition, the offset up to which Kafka has compacted, where that is known. Otherwise all
     *     that is older than the history window counts as compacted.
     */
    public LogPast(MeshConfig config, @Nullable Map<Integer, Long> compactedUpTo) {
        this.config = config;
        this.topic = config.topics().entities();
        this.compactedUpTo = compactedUpTo;
    }

    @Override
    public String source() {
        return "kafka";
    }

    @Override
    public long keptSince() {
        try (LogReader log = new LogReader(config)) {
            List<TopicPartition> partitions = log.partitionsOf(topic);
            long nowMs = System.currentTimeMillis();
            long wholeSince = nowMs - log.settingsOf(topic).applyAsLong("min.compaction.lag.ms");
            if (compactedUpTo != null) wholeSince = Math.min(wholeSince, compactedUntil(log, compactedUpTo));
            return Math.max(wholeSince, log.firstLoggedAt(partitions).orElse(nowMs));
        }
    }

    /** The world with all that has been accepted so far. Send a barrier first to have it fresh. */
    public World now(Selection part) {
        return open(System.currentTimeMillis(), part, LogReader::ends);
    }

    @Override
    public World at(long timeMs) {
        return at(timeMs, Selection.ALL);
    }

    @Override
    public World at(long timeMs, Selection part) {
        return open(timeMs, part, (log, partitions) -> log.after(partitions, timeMs));
    }

    @Override
    public List<Version> versionsOf(String key, long untilMs, int limit) {
        byte[] wanted = key.getBytes(UTF_8);
        byte[] wantedPoses = PoseRecords.keyOf(key).getBytes(UTF_8);
        Values values = new Values(config);
        try (LogReader log = new LogReader(config)) {
            List<TopicPartition> partitions = log.partitionsOf(topic);
            TopicPartition home = partitions.get(Topics.partitionOf(wanted, partitions.size()));
            long start = log.starts(List.of(home)).getOrDefault(home, 0L);
            long end = log.after(List.of(home), untilMs).getOrDefault(home, 0L);
            List<Version> versions = new ArrayList<>();
            List<Version> poses = new ArrayList<>();
            // Backwards in growing steps, so that a busy entity costs only the end of the log.
            for (long step = FIRST_STEP_BACK; end > start; end -= step, step *= 2) {
                Deque<ConsumerRecord<byte[], byte[]>> found = new ArrayDeque<>();
                log.read(Map.of(home, Math.max(start, end - step)), Map.of(home, end), logged -> {
                    boolean isPose = logged.value() != null && Arrays.equals(logged.key(), wantedPoses);
                    if (isPose || Arrays.equals(logged.key(), wanted)) found.addFirst(logged);
                    if (found.size() - PoseRecords.MAX_IN_A_ROW > limit) found.removeLast();
                });
                for (ConsumerRecord<byte[], byte[]> logged : found) {
                    // A message's tombstone expires at once, and says nothing of what came before it.
                    if (logged.value() == null && MessageRecords.isKey(key)) continue;
                    if (logged.value() == null) return versions;
                    Version version = values.versionOf(logged);
                    if (version.isPose()) {
                        poses.add(version);
                        continue;
                    }
                    versions.addAll(madeWhole(poses, version.record()));
                    versions.add(version);
                    poses.clear();
                    if (versions.size() >= limit) return List.copyOf(versions.subList(0, limit));
                }
            }
            return versions;
        }
    }

    private static List<Version> madeWhole(List<Version> poses, EntityRecord base) {
        return poses.stream()
                .flatMap(pose -> PoseRecords.merge(base, pose.record()).stream()
                        .map(merged -> new Version(pose.key(), pose.offset(), pose.loggedAt(), merged)))
                .toList();
    }

    @Override
    public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
        after(timeMs, (logged, kind) -> kind.isAtomic(), action);
    }

    @Override
    public void messagesAfter(long timeMs, Set<String> keys, Consumer<Version> action) {
        after(
                timeMs,
                (logged, kind) -> kind != Values.Kind.GONE && keys.contains(new String(logged.key(), UTF_8)),
                action);
    }

    private void after(
            long timeMs, BiPredicate<ConsumerRecord<byte[], byte[]>, Values.Kind> wanted, Consumer<Version> action) {
        Values values = new Values(config);
        try (LogReader log = new LogReader(config)) {
            List<TopicPartition> partitions = log.partitionsOf(topic);
            log.read(log.after(partitions, timeMs), log.ends(partitions), logged -> {
                if (wanted.test(logged, values.kindOf(logged.value()))) action.accept(values.versionOf(logged));
            });
        }
    }

    private World open(
            long asOf, Selection part, BiFunction<LogReader, List<TopicPartition>, Map<TopicPartition, Long>> cut) {
        LogReader log = new LogReader(config);
        try {
            List<TopicPartition> partitions = log.partitionsOf(topic);
            Origin origin = new Origin(source(), asOf, log.idOf(topic));
            LogWorld world = new LogWorld(
                    log,
                    new Values(config),
                    origin,
                    () -> Catalogs.read(config),
                    partitions,
                    cut.apply(log, partitions),
                    part);
            long lagMs = log.settingsOf(topic).applyAsLong("min.compaction.lag.ms");
            if (compactedUpTo == null && System.currentTimeMillis() - asOf >= lagMs) world.requireNoneCompactedAway();
            return part.of(world);
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    /** The time of the last version that compaction has looked at. It has removed nothing for a later one. */
    private long compactedUntil(LogReader log, Map<Integer, Long> upTo) {
        Map<TopicPartition, Long> ends = new HashMap<>();
        upTo.forEach((partition, offset) -> ends.put(new TopicPartition(topic, partition), offset));
        AtomicLong latest = new AtomicLong();
        if (!ends.isEmpty()) {
            log.read(log.starts(ends.keySet()), ends, logged -> latest.accumulateAndGet(logged.timestamp(), Math::max));
        }
        return latest.get();
    }
}
