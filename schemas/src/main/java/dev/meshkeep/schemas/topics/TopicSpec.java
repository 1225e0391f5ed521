package dev.meshkeep.schemas.topics;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * One topic as the mesh wants it.
 *
 * @param required the settings on which a guarantee rests
 * @param advised the settings with which it is created, and which are then the operator's to tune
 */
public record TopicSpec(
        String name, int partitions, int replicas, Map<String, String> required, Map<String, String> advised) {
    /** How long after the history window a replaced or erased version may still be on a broker's disk. */
    public static final Duration COMPACTION_DEADLINE = Duration.ofDays(1);

    /** How long a reader of the entities topic may fall behind without missing a delete. */
    public static final Duration DELETE_RETENTION = Duration.ofDays(1);

    private static final String MAX_MESSAGE_BYTES = "max.message.bytes";
    private static final String MIN_IN_SYNC = "min.insync.replicas";
    private static final String POLICY = "cleanup.policy";
    private static final String TIMESTAMPS = "message.timestamp.type";

    /** The topics of a mesh. */
    public static List<TopicSpec> all(Topics names, TopicOptions options, int partitions, int replicas) {
        Map<String, String> required = Map.of(
                "unclean.leader.election.enable",
                "false",
                MAX_MESSAGE_BYTES,
                Integer.toString(Limits.maxMessageBytes(options.maxStateBytes())));
        TopicSpec wide = new TopicSpec("", partitions, replicas, required, Map.of());
        TopicSpec single = new TopicSpec("", 1, replicas, required, Map.of());
        Duration window = options.historyWindow();
        return List.of(
                wide.as(
                        names.checkpoints(),
                        Map.of(
                                POLICY,
                                "delete",
                                "retention.ms",
                                "-1",
                                "retention.bytes",
                                "-1",
                                TIMESTAMPS,
                                "LogAppendTime"),
                        // By default a trimmed segment stays for a minute, which under load is gigabytes.
                        merged(segments(64, Duration.ofHours(1)), Map.of("file.delete.delay.ms", "1000"))),
                wide.as(
                        names.entities(),
                        Map.of(
                                POLICY,
                                "compact",
                                TIMESTAMPS,
                                "LogAppendTime",
                                "min.compaction.lag.ms",
                                ms(window),
                                "max.compaction.lag.ms",
                                ms(window.plus(COMPACTION_DEADLINE)),
                                "delete.retention.ms",
                                ms(DELETE_RETENTION)),
                        segments(64, Duration.ofHours(6))),
                wide.as(names.control(), Map.of(POLICY, "compact"), compactedOften()),
                wide.as(names.replies(), Map.of(POLICY, "delete"), keptFor(Duration.ofMinutes(15))),
                single.as(names.telemetry(), Map.of(POLICY, "delete"), keptFor(Duration.ofMinutes(15))),
                single.as(names.assignments(), Map.of(POLICY, "compact"), compactedOften()),
                single.as(
                        names.quarantine(),
                        Map.of(POLICY, "delete"),
                        merged(keptFor(Duration.ofDays(1)), Map.of("retention.bytes", Long.toString(1L << 30)))),
                single.as(names.layout(), Map.of(POLICY, "compact"), Map.of()));
    }

    public SortedMap<String, String> settings() {
        return new TreeMap<>(merged(advised, allRequired()));
    }

    /** An acknowledged write is on two brokers or, where that would stop the mesh with the loss of one, on a disk. */
    SortedMap<String, String> allRequired() {
        return new TreeMap<>(
                merged(required, replicas >= 3 ? Map.of(MIN_IN_SYNC, "2") : Map.of("flush.messages", "1")));
    }

    static boolean meets(String key, String wanted, String actual) {
        boolean isLowerBound = key.equals(MAX_MESSAGE_BYTES) || key.equals(MIN_IN_SYNC);
        return isLowerBound ? Long.parseLong(actual) >= Long.parseLong(wanted) : actual.equals(wanted);
    }

    TopicSpec withReplicas(int count) {
        return new TopicSpec(name, partitions, count, required, advised);
    }

    NewTopic toNewTopic() {
        return new NewTopic(name, partitions, (short) replicas).configs(settings());
    }

    private TopicSpec as(String topic, Map<String, String> alsoRequired, Map<String, String> alsoAdvised) {
        return new TopicSpec(topic, partitions, replicas, merged(required, alsoRequired), merged(advised, alsoAdvised));
    }

    /** Kafka frees and compacts only whole segments, so their size and age bound what lingers. */
    private static Map<String, String> segments(int mebibytes, Duration age) {
        return Map.of("segment.bytes", Integer.toString(mebibytes << 20), "segment.ms", ms(age));
    }

    private static Map<String, String> keptFor(Duration time) {
        return merged(segments(64, time.dividedBy(3)), Map.of("retention.ms", ms(time)));
    }

    private static Map<String, String> compactedOften() {
        return merged(segments(40, Duration.ofHours(1)), Map.of("max.compaction.lag.ms", ms(COMPACTION_DEADLINE)));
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
