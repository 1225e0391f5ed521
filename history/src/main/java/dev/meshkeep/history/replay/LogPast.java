package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.Catalogs;
import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.EntityRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The past as the entities topic keeps it. It needs Kafka, and no service, but with one it finds a small part sooner. */
public final class LogPast implements Past {
    private static final long FIRST_STEP_BACK = 50_000;

    private final MeshConfig config;
    private final String topic;
    private final @Nullable Map<Integer, Long> compactedUpTo;

    private final @Nullable Present present;

    public LogPast(MeshConfig config) {
        this(config, null, null);
    }

    public static LogPast beside(Present present, MeshConfig config) {
        return new LogPast(config, null, present);
    }

    /**
     * @param compactedUpTo by partition, the offset up to which Kafka has compacted, where that is known. Otherwise all
     *     that is older than the history window counts as compacted.
     */
    public LogPast(MeshConfig config, @Nullable Map<Integer, Long> compactedUpTo) {
        this(config, compactedUpTo, null);
    }

    private LogPast(MeshConfig config, @Nullable Map<Integer, Long> compactedUpTo, @Nullable Present present) {
        this.config = config;
        this.present = present;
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
        return now(part, () -> true).orElseThrow();
    }

    /** The same, or empty unless it is still wanted once the log has been cut. That is asked before anything is read. */
    public Optional<World> now(Selection part, BooleanSupplier isWanted) {
        return open(System.currentTimeMillis(), LogReader::ends, (log, origin, cut) -> {
            if (isWanted.getAsBoolean()) return Optional.of(partOf(log, origin, cut, part));
            log.close();
            return Optional.empty();
        });
    }

    @Override
    public World at(long timeMs) {
        return at(timeMs, Selection.ALL);
    }

    @Override
    public World at(long timeMs, Selection part) {
        return openAt(timeMs, (log, origin, cut) -> partOf(log, origin, cut, part));
    }

    @Override
    public WorldIndex indexAt(long timeMs, Selection part, Erasures erasures) {
        return openAt(
                timeMs,
                (log, origin, cut) -> rewind(log, origin, cut, part, erasures)
                        .map(WorldIndex.class::cast)
                        .orElseGet(() -> new ScannedIndex(erasures.from(scan(log, origin, cut, Selection.ALL)), part)));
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
            Map<TopicPartition, Long> starts = log.after(partitions, timeMs);
            Map<TopicPartition, Long> ends = log.ends(partitions);
            if (present != null) present.commit();
            log.read(starts, ends, logged -> {
                if (wanted.test(logged, values.kindOf(logged.value()))) action.accept(values.versionOf(logged));
            });
        }
    }

    /** Makes something of the log up to a cut, which then owns the reader. */
    private interface Opener<T> {
        T open(LogReader log, Origin origin, Map<TopicPartition, Long> cut);
    }

    private <T> T openAt(long timeMs, Opener<T> opener) {
        return open(timeMs, (log, partitions) -> log.after(partitions, timeMs), opener);
    }

    private <T> T open(
            long asOf, BiFunction<LogReader, List<TopicPartition>, Map<TopicPartition, Long>> cuts, Opener<T> opener) {
        LogReader log = new LogReader(config);
        try {
            Map<TopicPartition, Long> cut = cuts.apply(log, log.partitionsOf(topic));
            if (present != null) present.commit();
            return opener.open(log, new Origin(source(), asOf, log.idOf(topic)), cut);
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private World partOf(LogReader log, Origin origin, Map<TopicPartition, Long> cut, Selection part) {
        return rewind(log, origin, cut, part, Erasures.NONE)
                .map(rewind -> rewind.world(() -> Catalogs.read(config)))
                .orElseGet(() -> part.of(scan(log, origin, cut, part)));
    }

    /** Empty where reading from the start is the shorter way, or the only one. */
    private Optional<Rewind> rewind(
            LogReader log, Origin origin, Map<TopicPartition, Long> cut, Selection part, Erasures erasures) {
        boolean isSmall = part.kind() == Selection.Kind.CONTAINER || part.kind() == Selection.Kind.ENTITY;
        if (present == null || !isSmall || mayBeCompacted(log, origin.asOf())) return Optional.empty();
        if (sum(log.ends(cut.keySet())) - sum(cut) >= sum(cut) - sum(log.starts(cut.keySet()))) return Optional.empty();
        return Optional.of(new Rewind(log, new Values(config), present, origin, cut, part, erasures))
                .filter(Rewind::prepare);
    }

    private World scan(LogReader log, Origin origin, Map<TopicPartition, Long> cut, Selection part) {
        LogWorld world = new LogWorld(
                log, new Values(config), origin, () -> Catalogs.read(config), log.partitionsOf(topic), cut, part);
        if (compactedUpTo == null && mayBeCompacted(log, origin.asOf())) world.requireNoneCompactedAway();
        return world;
    }

    private boolean mayBeCompacted(LogReader log, long timeMs) {
        return System.currentTimeMillis() - timeMs >= log.settingsOf(topic).applyAsLong("min.compaction.lag.ms");
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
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
