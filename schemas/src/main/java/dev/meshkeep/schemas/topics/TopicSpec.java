package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * One topic as the mesh wants it.
 *
 * @param required the settings on which a guarantee rests
 * @param history the settings that decide how long the past is kept. They follow the options if the cluster lets them,
 *     and whatever uses the past goes by their actual values.
 * @param advised the settings with which it is created, if the cluster takes them, and which are then the operator's to tune
 */
public record TopicSpec(
        String name,
        int partitions,
        int replicas,
        Map<String, String> required,
        Map<String, String> history,
        Map<String, String> advised) {
    /** How long after the history window a replaced or erased version may still be on a broker's disk. */
    public static final Duration COMPACTION_DEADLINE = Duration.ofDays(1);

    /** How long a reader of the entities topic may fall behind without missing a delete. */
    public static final Duration DELETE_RETENTION = Duration.ofDays(1);

    private static final String MAX_MESSAGE_BYTES = "max.message.bytes";
    private static final String MIN_IN_SYNC = "min.insync.replicas";
    private static final String POLICY = "cleanup.policy";
    private static final String TIMESTAMPS = "message.timestamp.type";
    private static final String UNCLEAN_ELECTION = "unclean.leader.election.enable";
    private static final String FLUSH = "flush.messages";
    private static final String KEPT_DELETES = "delete.retention.ms";

    /** A broker that replicates in another way than Kafka's, or never drops a delete, has no use for these. */
    private static final Set<String> MAY_BE_ABSENT = Set.of(UNCLEAN_ELECTION, MIN_IN_SYNC, FLUSH, KEPT_DELETES);

    private static final Map<String, String> TRIMMED_BY_THE_SERVICE =
            Map.of(POLICY, "delete", "retention.ms", "-1", "retention.bytes", "-1");

    /** For replies: a verdict follows from the log, and a receiver notices a lost one. */
    private static final Map<String, String> NOT_FLUSHED = Map.of(FLUSH, Long.toString(Long.MAX_VALUE));

    /** The least that Confluent Cloud takes. */
    private static final int SMALL_SEGMENT_MEBIBYTES = 50;

    /** The topics of a mesh. */
    public static List<TopicSpec> all(Topics names, TopicOptions options, int partitions, int replicas) {
        Map<String, String> required = Map.of(
                UNCLEAN_ELECTION,
                "false",
                // Kafka would refuse a record from a clock that is ahead, and expire one from a clock that is behind.
                TIMESTAMPS,
                "LogAppendTime",
                MAX_MESSAGE_BYTES,
                Integer.toString(Limits.maxMessageBytes(options.maxStateBytes())));
        TopicSpec wide = new TopicSpec("", partitions, replicas, required, Map.of(), Map.of());
        TopicSpec single = new TopicSpec("", 1, replicas, required, Map.of(), Map.of());
        return List.of(
                wide.as(
                        names.checkpoints(),
                        TRIMMED_BY_THE_SERVICE,
                        // By default a trimmed segment stays for a minute, which under load is gigabytes.
                        merged(segments(64, Duration.ofHours(1)), Map.of("file.delete.delay.ms", "1000"))),
                wide.as(
                                names.entities(),
                                Map.of(POLICY, "compact", KEPT_DELETES, ms(DELETE_RETENTION)),
                                segments(64, Duration.ofHours(6)))
                        .keeping(options.historyWindow()),
                wide.as(names.control(), Map.of(POLICY, "compact"), compactedOften()),
                wide.as(
                        names.replies(),
                        TRIMMED_BY_THE_SERVICE,
                        merged(segments(64, Duration.ofMinutes(5)), replicas >= 3 ? Map.of() : NOT_FLUSHED)),
                single.as(names.telemetry(), Map.of(POLICY, "delete"), keptFor(Duration.ofMinutes(15))),
                single.as(names.assignments(), Map.of(POLICY, "compact"), compactedOften()),
                single.as(
                        names.quarantine(),
                        Map.of(POLICY, "delete"),
                        merged(keptFor(Duration.ofDays(1)), Map.of("retention.bytes", Long.toString(1L << 30)))),
                single.as(names.layout(), Map.of(POLICY, "compact"), Map.of()));
    }

    public SortedMap<String, String> settings() {
        return new TreeMap<>(merged(merged(advised, history), allRequired()));
    }

    /** An acknowledged write is on two brokers or, where that would stop the mesh with the loss of one, on a disk. */
    SortedMap<String, String> allRequired() {
        Map<String, String> onADisk = advised.containsKey(FLUSH) ? Map.of() : Map.of(FLUSH, "1");
        return new TreeMap<>(merged(required, replicas >= 3 ? Map.of(MIN_IN_SYNC, "2") : onADisk));
    }

    /** @param actual empty if the broker does not report the setting */
    static boolean meets(String key, String wanted, Optional<String> actual) {
        if (actual.isEmpty()) return MAY_BE_ABSENT.contains(key);
        return switch (key) {
            case MAX_MESSAGE_BYTES, MIN_IN_SYNC -> Long.parseLong(actual.get()) >= Long.parseLong(wanted);
            // Redpanda has -1 for ever.
            case KEPT_DELETES -> actual.get().equals("-1") || Long.parseLong(actual.get()) >= Long.parseLong(wanted);
            default -> actual.get().equals(wanted);
        };
    }

    /** The end of a message about a required setting that cannot be had, if the operator can do without its value. */
    static String wayOut(String key) {
        return switch (key) {
            case MAX_MESSAGE_BYTES -> "; a smaller max-state-size needs less";
            case FLUSH -> "; a topic with 3 replicas does not need it";
            default -> "";
        };
    }

    TopicSpec withReplicas(int count) {
        return new TopicSpec(name, partitions, count, required, history, advised);
    }

    NewTopic toNewTopic(Map<String, String> settings) {
        return new NewTopic(name, partitions, (short) replicas).configs(settings);
    }

    private TopicSpec as(String topic, Map<String, String> alsoRequired, Map<String, String> alsoAdvised) {
        return new TopicSpec(
                topic, partitions, replicas, merged(required, alsoRequired), history, merged(advised, alsoAdvised));
    }

    private TopicSpec keeping(Duration window) {
        Map<String, String> lags = Map.of(
                "min.compaction.lag.ms", ms(window), "max.compaction.lag.ms", ms(window.plus(COMPACTION_DEADLINE)));
        return new TopicSpec(name, partitions, replicas, required, lags, advised);
    }

    /** Kafka frees and compacts only whole segments, so their size and age bound what lingers. */
    private static Map<String, String> segments(int mebibytes, Duration age) {
        return Map.of("segment.bytes", Integer.toString(mebibytes << 20), "segment.ms", ms(age));
    }

    private static Map<String, String> keptFor(Duration time) {
        return merged(segments(64, time.dividedBy(3)), Map.of("retention.ms", ms(time)));
    }

    private static Map<String, String> compactedOften() {
        return merged(
                segments(SMALL_SEGMENT_MEBIBYTES, Duration.ofHours(1)),
                Map.of("max.compaction.lag.ms", ms(COMPACTION_DEADLINE)));
    }

    private static String ms(Duration time) {
        return Long.toString(time.toMillis());
    }

    private static Map<String, String> merged(Map<String, String> first, Map<String, String> second) {
        Map<String, String> both = new HashMap<>(first);
        both.putAll(second);
        return Map.copyOf(both);
    }
}
