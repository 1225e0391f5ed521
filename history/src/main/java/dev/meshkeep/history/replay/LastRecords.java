package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.PoseRecords;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Finds where in one partition each entity's last whole record and last pose record are, and then fetches those. */
final class LastRecords {
    /** So many pose records are held while their whole records are fetched: about 50 MB. */
    private static final int POSES_AT_ONCE = 250_000;

    private final LogReader log;
    private final Values values;
    private final TopicPartition partition;
    private final KeyTable wholes = new KeyTable();
    private final KeyTable poses = new KeyTable();

    LastRecords(LogReader log, Values values, TopicPartition partition) {
        this.log = log;
        this.values = values;
        this.partition = partition;
    }

    void seeWhole(ConsumerRecord<byte[], byte[]> logged, boolean wanted) {
        wholes.put(logged.key(), logged.offset(), wanted);
    }

    void seePose(ConsumerRecord<byte[], byte[]> logged) {
        byte[] key = entityOf(logged);
        if (wholes.isMarked(key)) poses.put(key, logged.offset(), logged.value() != null);
    }

    /** The offset of a key's last whole record, wanted or not, or {@link KeyTable#ABSENT}. */
    long offsetOf(String key) {
        return wholes.get(key.getBytes(UTF_8));
    }

    /** Delivers the last version of each wanted entity. */
    void forEach(Consumer<Row> action) {
        long[] wanted = wholes.markedValues();
        long[] lastPoses = poses.markedValues();
        BitSet done = new BitSet(wanted.length);
        for (int from = 0; from < lastPoses.length; from += POSES_AT_ONCE) {
            Map<Long, byte[]> byWhole = new HashMap<>();
            pick(Arrays.copyOfRange(lastPoses, from, Math.min(lastPoses.length, from + POSES_AT_ONCE)), pose -> {
                long whole = wholes.get(entityOf(pose));
                int index = Arrays.binarySearch(wanted, whole);
                if (index < 0 || whole > pose.offset()) return;
                done.set(index);
                byWhole.put(whole, pose.value());
            });
            pick(byWhole.keySet().stream().mapToLong(Long::longValue).sorted().toArray(), logged -> {
                action.accept(values.moved(values.rowOf(logged), byWhole.get(logged.offset())));
            });
        }
        long[] unmoved = IntStream.range(0, wanted.length)
                .filter(index -> !done.get(index))
                .mapToLong(index -> wanted[index])
                .toArray();
        pick(unmoved, logged -> action.accept(values.rowOf(logged)));
    }

    private void pick(long[] offsets, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        pick(log, partition, offsets, visitor);
    }

    /** Reads the records at some offsets, which are in rising order and must all be there. */
    static void pick(
            LogReader log, TopicPartition partition, long[] offsets, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        int[] met = {0};
        log.pick(partition, offsets, logged -> {
            met[0]++;
            visitor.accept(logged);
        });
        if (met[0] < offsets.length) throw compacted();
    }

    static UnavailableException compacted() {
        return new UnavailableException("Kafka compacted the versions while they were being read");
    }

    private static byte[] entityOf(ConsumerRecord<byte[], byte[]> pose) {
        return PoseRecords.entityOf(new String(pose.key(), UTF_8)).getBytes(UTF_8);
    }
}
