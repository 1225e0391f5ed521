package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.state.SchemaCatalog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * The entities topic up to a cut. One pass finds the offset of each key's last version, and later passes deliver those,
 * so memory goes by the number of entities and not by their size.
 */
final class LogWorld implements World {
    private final LogReader log;
    private final Values values;
    private final Origin origin;
    private final Supplier<SchemaCatalog> schemas;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> cut;
    private final List<LastRecords> last;
    private final TornSaves.Hidden hidden;

    /** It may leave out the entities that cannot be in a part. */
    LogWorld(
            LogReader log,
            Values values,
            Origin origin,
            Supplier<SchemaCatalog> schemas,
            List<TopicPartition> partitions,
            Map<TopicPartition, Long> cut,
            Selection part) {
        this.log = log;
        this.values = values;
        this.origin = origin;
        this.schemas = schemas;
        this.cut = cut;
        starts = log.starts(partitions);
        last = partitions.stream()
                .map(partition -> new LastRecords(log, values, partition))
                .toList();
        TornSaves torn = new TornSaves();
        log.read(starts, cut, logged -> {
            if (PoseRecords.isKey(logged.key())) {
                last.get(logged.partition()).seePose(logged);
                return;
            }
            Values.Kind kind = values.kindOf(logged.value());
            boolean wanted = kind.exists()
                    && (part.kind() == Selection.Kind.WORLD
                            || part.mayHave(new String(logged.key(), UTF_8), values.locationOf(logged.value(), kind)));
            last.get(logged.partition()).seeWhole(logged, wanted);
            if (kind.isAtomic()) torn.see(values.versionOf(logged));
        });
        hidden = torn.resolve(new BeforeCut(log, values, partitions, cut, last));
    }

    /**
     * Without a compaction lag, a version after the cut can remove its predecessor before we reach it. The entity then
     * shows up after the cut with no beginning.
     */
    void requireNoneCompactedAway() {
        Set<String> born = new HashSet<>();
        log.read(cut, log.ends(cut.keySet()), logged -> {
            if (logged.value() == null || PoseRecords.isKey(logged.key())) return;
            String key = new String(logged.key(), UTF_8);
            if (last.get(logged.partition()).offsetOf(key) != KeyTable.ABSENT || !born.add(key)) return;
            EntityRecord first = values.decode(logged.value());
            // An import brings its own version, so an edit may begin with any.
            if (first.getChange() != Change.EDITED && (first.getChange() != Change.SAVED || first.getVersion() > 1))
                throw LastRecords.compacted();
        });
    }

    @Override
    public SchemaCatalog schemas() {
        return schemas.get();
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
        for (LastRecords partition : last) {
            partition.forEach(row -> {
                if (!hidden.from().containsKey(row.key())) action.accept(row);
            });
        }
        if (!hidden.from().isEmpty()) forEachBeforeTorn(action);
    }

    /** The version before a torn save can be anywhere, so this reads everything. */
    private void forEachBeforeTorn(Consumer<Row> action) {
        Set<String> found = new HashSet<>();
        Map<String, EntityRecord> before = new HashMap<>();
        log.read(starts, cut, logged -> {
            String key = PoseRecords.entityOf(new String(logged.key(), UTF_8));
            if (!hidden.from().containsKey(key) || hidden.hides(key, logged.offset())) return;
            if (!PoseRecords.isKey(logged.key())) {
                found.add(key);
                before.compute(
                        key,
                        (same, old) -> values.kindOf(logged.value()).exists() ? values.decode(logged.value()) : null);
            } else if (logged.value() != null) {
                before.computeIfPresent(key, (same, old) -> PoseRecords.last(old, values.decode(logged.value())));
            }
        });
        hidden.requireEarlier(found);
        before.forEach((key, record) -> action.accept(new Row(key, record)));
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
            List<LastRecords> lasts)
            implements TornSaves.Log {
        @Override
        public Set<TornSaves.Member> unreached(Set<TornSaves.Member> members) {
            Map<String, List<TornSaves.Member>> byKey =
                    members.stream().collect(Collectors.groupingBy(TornSaves.Member::key));
            Set<TornSaves.Member> unreached = new HashSet<>(members);
            for (TopicPartition partition : partitions) {
                long[] offsets = byKey.keySet().stream()
                        .mapToLong(lasts.get(partition.partition())::offsetOf)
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
