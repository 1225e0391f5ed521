package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.schemas.PoseRecords;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Reads one partition backwards from a cut, no further than it takes to find the last versions of some keys. */
record LookBack(LogReader log, Values values, TopicPartition partition, long cut, TornSaves.Hidden hidden) {
    private static final long FIRST_STEP = 4_096;
    private static final long LONGEST_STEP = 262_144;

    /** @param keys each of which had a record at the cut */
    void forEach(Collection<String> keys, Consumer<Row> action) {
        Map<ByteBuffer, String> sought = new HashMap<>();
        for (String key : keys) kafkaKeysOf(key).forEach(bytes -> sought.put(bytes, key));
        Map<String, byte[]> poses = new HashMap<>();
        LongStream.Builder wholes = LongStream.builder();
        long start = log.starts(List.of(partition)).getOrDefault(partition, 0L);
        for (long end = cut, step = FIRST_STEP;
                !sought.isEmpty();
                end -= step, step = Math.min(2 * step, LONGEST_STEP)) {
            if (end <= start) throw LastRecords.compacted();
            Map<String, Long> wholesHere = new HashMap<>();
            Map<String, byte[]> posesHere = new HashMap<>();
            log.read(Map.of(partition, Math.max(start, end - step)), Map.of(partition, end), logged -> {
                String key = sought.get(ByteBuffer.wrap(logged.key()));
                if (key == null || logged.value() == null || hidden.hides(key, logged.offset())) return;
                if (PoseRecords.isKey(logged.key())) {
                    posesHere.put(key, logged.value());
                } else {
                    wholesHere.put(key, logged.offset());
                    posesHere.remove(key);
                }
            });
            posesHere.forEach(poses::putIfAbsent);
            wholesHere.values().forEach(wholes::add);
            wholesHere.keySet().forEach(key -> kafkaKeysOf(key).forEach(sought::remove));
        }
        LastRecords.pick(log, partition, wholes.build().sorted().toArray(), logged -> {
            Row whole = values.rowOf(logged);
            action.accept(values.moved(whole, poses.get(whole.key())));
        });
    }

    private static Stream<ByteBuffer> kafkaKeysOf(String key) {
        return Stream.of(key, PoseRecords.keyOf(key)).map(name -> ByteBuffer.wrap(name.getBytes(UTF_8)));
    }
}
