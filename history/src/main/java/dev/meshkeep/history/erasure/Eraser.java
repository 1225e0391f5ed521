package dev.meshkeep.history.erasure;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.service.ReplyRetention;
import dev.meshkeep.history.replay.Erasures;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.MeshConfig;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Refused;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Erases entities, and sees to it that Kafka really lets go of their bytes. */
public final class Eraser {
    /** How often {@link #rollSegments} must be called while an erasure is under way. */
    public static final Duration ROLL_EVERY = Duration.ofMinutes(30);

    /** No entity, control row or receiver has this key. */
    private static final byte[] NO_KEY = {1};

    /** RocksDB rewrites every file twice in this time. */
    private static final Duration STORE_COMPACTION = Duration.ofDays(1);

    private final MeshConfig config;
    private final Requester requester;

    public Eraser(MeshConfig config, Requester requester) {
        this.config = config;
        this.requester = requester;
    }

    /** Deletes an entity, even one that is alive, with its past. Returns the time of the erasure. */
    public long erase(String key, String by) {
        Edit delete = Edit.newBuilder()
                .setForce(true)
                .setErase(true)
                .setSavedBy(by)
                .setReason("erase")
                .build();
        if (UnavailableException.await(requester.ask(Limits.checkKey("key", key), delete)) instanceof Refused refused) {
            throw new UnavailableException("cannot erase %s just now: %s".formatted(key, refused.getDetail()));
        }
        Procedures.run(MessageErasure.of(key, "", by), requester);
        // A verdict comes before its commit. The projection must have every earlier version once it has passed the
        // erasure's time.
        UnavailableException.await(requester.barrier());
        // Versions are dated by the broker's clock and snapshots by ours, and the erasure must cover both.
        long nowMs = Math.max(UnavailableException.await(requester.logTime()), System.currentTimeMillis());
        Erasures.add(config, key, nowMs);
        return nowMs;
    }

    /** The longest that an erased entity stays on a disk, from the topics' own settings. */
    public Duration lingering() {
        Topics topics = config.topics();
        try (LogReader log = new LogReader(config)) {
            long longestMs = Math.max(STORE_COMPACTION.toMillis(), setting(log, topics.checkpoints(), "segment.ms"));
            longestMs =
                    Math.max(longestMs, setting(log, topics.replies(), "segment.ms") + ReplyRetention.KEPT.toMillis());
            longestMs = Math.max(
                    longestMs,
                    setting(log, topics.quarantine(), "segment.ms")
                            + setting(log, topics.quarantine(), "retention.ms"));
            for (String topic : List.of(topics.entities(), topics.control())) {
                // One compaction drops the versions, and a later one the key.
                longestMs = Math.max(
                        longestMs,
                        setting(log, topic, "max.compaction.lag.ms") + setting(log, topic, "delete.retention.ms"));
            }
            return Duration.ofMillis(longestMs).plus(ROLL_EVERY.multipliedBy(4));
        }
    }

    /** Kafka frees only closed segments, and closes one only on a write, which an idle mesh would never make. */
    public void rollSegments() {
        try (Producer<byte[], byte[]> producer = config.producer(Map.of())) {
            List<Future<?>> sent = new ArrayList<>();
            for (String topic : List.of(
                    config.topics().entities(),
                    config.topics().control(),
                    config.topics().replies())) {
                for (int partition = 0; partition < requester.partitions(); partition++) {
                    sent.add(producer.send(new ProducerRecord<>(topic, partition, NO_KEY, null)));
                }
            }
            sent.forEach(UnavailableException::await);
        }
        UnavailableException.await(requester.barrier());
    }

    private static long setting(LogReader log, String topic, String name) {
        long value = log.settingsOf(topic).applyAsLong(name);
        if (value < 0 || value > Duration.ofDays(3_650).toMillis()) {
            throw new IllegalArgumentException(
                    "%s of the topic %s sets no limit, so erased data may stay in it for ever; set one"
                            .formatted(name, topic));
        }
        return value;
    }
}
