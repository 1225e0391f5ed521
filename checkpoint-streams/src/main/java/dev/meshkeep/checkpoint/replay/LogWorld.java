package dev.meshkeep.checkpoint.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.request.UnavailableException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The entities topic up to a cut. One pass finds the offset of each key's last version, and later passes deliver those,
 * so memory goes by the number of entities and not by their size.
 */
final class LogWorld implements World {
    private final LogReader log;
    private final Values values;
    private final Origin origin;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> cut;
    private final long[][] lastOffsets;
    private final TornSaves.Hidden hidden;

    /** It may leave out the entities that cannot be in a part. */
    LogWorld(
            LogReader log,
            Values values,
            Origin origin,
            List<TopicPartition> partitions,
            Map<TopicPartition, Long> cut,
            Selection part) {
        this.log = log;
        this.values = values;
        this.origin = origin;
        this.partitions = partitions;
        this.cut = cut;
        starts = log.starts(partitions);
        KeyTable[] tables =
                Stream.generate(KeyTable::new).limit(partitions.size()).toArray(KeyTable[]::new);
        TornSaves torn = new TornSaves();
        log.read(starts, cut, logged -> {
            Values.Kind kind = values.kindOf(logged.value());
            boolean wanted = kind.exists()
                    && (part.kind() == Selection.Kind.WORLD
                            || part.mayHave(new String(logged.key(), UTF_8), values.locationOf(logged.value(), kind)));
            tables[logged.partition()].put(logged.key(), logged.offset(), wanted);
            if (kind.isAtomic()) torn.see(values.versionOf(logged));
        });
        hidden = torn.resolve(new BeforeCut(log, values, partitions, cut, List.of(tables)));
        lastOffsets =
                Arrays.stream(tables).parallel().map(KeyTable::markedValues).toArray(long[][]::new);
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public List<Version> leftOut() {
        return hidden.saves();
    }

    @Override
    public void forEach(Consumer<Row> action) {
        int[] next = new int[partitions.size()];
        if (hidden.from().isEmpty()) {
            for (TopicPartition partition : partitions) {
                log.pick(partition, lastOffsets[partition.partition()], logged -> {
                    next[logged.partition()]++;
                    action.accept(values.rowOf(logged));
                });
            }
            requireAll(next);
        } else {
            forEachWithoutTorn(next, action);
        }
    }

    /** The version before a torn save can be anywhere, so this reads everything. */
    private void forEachWithoutTorn(int[] next, Consumer<Row> action) {
        Map<String, ConsumerRecord<byte[], byte[]>> beforeTorn = new HashMap<>();
        log.read(starts, cut, logged -> {
            int partition = logged.partition();
            long[] wanted = lastOffsets[partition];
            boolean isLast = next[partition] < wanted.length && wanted[next[partition]] == logged.offset();
            if (isLast) next[partition]++;
            String key = new String(logged.key(), UTF_8);
            if (hidden.from().containsKey(key)) {
                if (!hidden.hides(key, logged.offset())) beforeTorn.put(key, logged);
            } else if (isLast) {
                action.accept(values.rowOf(logged));
            }
        });
        requireAll(next);
        hidden.requireEarlier(beforeTorn.keySet());
        beforeTorn.values().stream()
                .filter(logged -> values.kindOf(logged.value()).exists())
                .forEach(logged -> action.accept(values.rowOf(logged)));
    }

    private void requireAll(int[] met) {
        if (IntStream.range(0, met.length).anyMatch(partition -> met[partition] < lastOffsets[partition].length)) {
            throw new UnavailableException("Kafka compacted the versions while they were being read");
        }
    }

    @Override
    public void close() {
        log.close();
    }

    private record BeforeCut(
            LogReader log,
            Values values,
            List<TopicPartition> partitions,
            Map<TopicPartition, Long> cut,
            List<KeyTable> tables)
            implements TornSaves.Log {
        @Override
        public Set<TornSaves.Member> unreached(Set<TornSaves.Member> members) {
            Map<String, List<TornSaves.Member>> byKey =
                    members.stream().collect(Collectors.groupingBy(TornSaves.Member::key));
            Set<TornSaves.Member> unreached = new HashSet<>(members);
            for (TopicPartition partition : partitions) {
                long[] offsets = byKey.keySet().stream()
                        .mapToLong(key -> tables.get(partition.partition()).get(key.getBytes(UTF_8)))
                        .filter(offset -> offset != KeyTable.ABSENT)
                        .sorted()
                        .toArray();
                log.pick(partition, offsets, last -> {
                    for (TornSaves.Member member : byKey.getOrDefault(new String(last.key(), UTF_8), List.of())) {
                        if (last.value() == null || TornSaves.reaches(member, values.versionOf(last)))
                            unreached.remove(member);
                    }
                });
            }
            return unreached;
        }

        @Override
        public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
            log.read(log.after(partitions, timeMs), cut, logged -> {
                if (values.kindOf(logged.value()).isAtomic()) action.accept(values.versionOf(logged));
            });
        }
    }
}
