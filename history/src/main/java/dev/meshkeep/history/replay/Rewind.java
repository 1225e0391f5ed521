package dev.meshkeep.history.replay;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.log.LogReader;
import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.state.SchemaCatalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A container or an entity at a cut through the log, worked out backwards. What has had no version since the cut is as the store
 * has it, and only the rest is looked up in the log. So the cost goes by what has happened since, and not by the size of the world.
 *
 * <p>The store is always read before the log, which then tells whether what was read is from after the cut.
 */
final class Rewind implements WorldIndex {
    private static final int CARRIERS_PER_READ = 256;

    private final LogReader log;
    private final Values values;
    private final Present present;
    private final Origin origin;
    private final Map<TopicPartition, Long> cut;
    private final Selection part;
    private final Erasures erasures;
    private final ChangedKeys changed;
    private Map<TopicPartition, Long> readUpTo;
    private TornSaves.Hidden hidden = TornSaves.Hidden.NOTHING;

    Rewind(
            LogReader log,
            Values values,
            Present present,
            Origin origin,
            Map<TopicPartition, Long> cut,
            Selection part,
            Erasures erasures) {
        this.log = log;
        this.values = values;
        this.present = present;
        this.origin = origin;
        this.cut = cut;
        this.part = part;
        this.erasures = erasures;
        changed = new ChangedKeys(values, Places.container(part.name()));
        readUpTo = cut;
    }

    /** Reads what has been logged since the cut, and says whether that will do. */
    boolean prepare() {
        TornAtCut torn = new TornAtCut(log, values, cut, origin.asOf());
        if (!present.finishesAtomicSaves()) return false;
        catchUp(logged -> torn.see(logged, true));
        if (torn.lacksVersions()) {
            if (!present.finishesAtomicSaves()) return false;
            catchUp(logged -> torn.see(logged, false));
        }
        hidden = torn.resolve();
        byPartition(hidden.from().keySet()).forEach((partition, keys) -> {
            long[] offsets = keys.stream()
                    .mapToLong(key -> requireNonNull(hidden.from().get(key)).offset())
                    .sorted()
                    .toArray();
            LastRecords.pick(log, partition, offsets, changed::beginAt);
        });
        return changed.isComplete();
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
    public Set<String> selected() {
        if (part.kind() == Selection.Kind.ENTITY) return has(part.name()) ? Set.of(part.name()) : Set.of();
        List<String> now = new ArrayList<>();
        present.reader().forEach(Filter.ALL.inContainer(part.name()), stored -> now.add(stored.key()));
        return keysIn(Set.of(Places.container(part.name())), now);
    }

    @Override
    public Set<String> cargoOf(Set<String> carriers) {
        List<String> all = List.copyOf(carriers);
        List<String> now = new ArrayList<>();
        for (int from = 0; from < all.size(); from += CARRIERS_PER_READ) {
            present.reader()
                    .carriedBy(all.subList(from, Math.min(all.size(), from + CARRIERS_PER_READ)))
                    .forEach(stored -> now.add(stored.key()));
        }
        return keysIn(carriers.stream().map(Places::carrier).collect(Collectors.toSet()), now);
    }

    private Set<String> keysIn(Set<String> places, List<String> now) {
        catchUp();
        return Stream.concat(now.stream().filter(key -> !changed.mayHaveLeft(key)), changed.keysIn(places))
                .filter(this::isKept)
                .collect(Collectors.toSet());
    }

    @Override
    public boolean has(String key) {
        List<StoredEntity> now = new ArrayList<>();
        if (!changed.has(key)) {
            present.reader().forEachPublished(List.of(key), now::addAll);
            catchUp();
        }
        return isKept(key) && (changed.has(key) ? changed.existed(key) : !now.isEmpty());
    }

    @Override
    public void load(Set<String> keys, Consumer<Row> action) {
        load(keys, Set.of(), action);
    }

    /** With the messages of some recipients. */
    void load(Set<String> keys, Set<String> recipients, Consumer<Row> action) {
        Set<String> unchanged = new HashSet<>();
        Stream<String> mailboxes = recipients.stream().map(recipient -> MessageRecords.keyOf(recipient, ""));
        List<String> asked = Stream.concat(keys.stream().filter(key -> !changed.has(key)), mailboxes)
                .toList();
        present.reader().forEachPublished(asked, page -> {
            catchUp();
            for (StoredEntity stored : page) {
                if (!changed.has(stored.key()) && isKept(stored.key()) && unchanged.add(stored.key()))
                    action.accept(new Row(stored.key(), stored.record()));
            }
        });
        List<String> others = Stream.concat(keys.stream(), changed.messagesOf(recipients))
                .filter(key -> changed.existed(key) && isKept(key) && !unchanged.contains(key))
                .toList();
        byPartition(others)
                .forEach((partition, some) -> new LookBack(
                                log, values, partition, cut.getOrDefault(partition, 0L), hidden)
                        .forEach(some, action));
    }

    private boolean isKept(String key) {
        return erasures.timesByHash().isEmpty() || !erasures.cover(key, origin.asOf());
    }

    private void catchUp() {
        catchUp(logged -> {});
    }

    private void catchUp(Consumer<ConsumerRecord<byte[], byte[]>> also) {
        Map<TopicPartition, Long> ends = log.ends(cut.keySet());
        if (ends.equals(readUpTo)) return;
        present.commit();
        log.read(readUpTo, ends, also.andThen(changed::see));
        readUpTo = ends;
    }

    private Map<TopicPartition, List<String>> byPartition(Collection<String> keys) {
        String topic = cut.keySet().iterator().next().topic();
        return keys.stream()
                .collect(Collectors.groupingBy(key -> new TopicPartition(topic, Topics.partitionOf(key, cut.size()))));
    }

    /** The selection, with its cargo and the messages for all of it. */
    World world(Supplier<SchemaCatalog> schemas) {
        Set<String> keys = withCargo(part.kind() == Selection.Kind.ENTITY ? Set.of(part.name()) : selected());
        return new World() {
            @Override
            public Origin origin() {
                return origin;
            }

            @Override
            public SchemaCatalog schemas() {
                return schemas.get();
            }

            @Override
            public List<Version> leftOut() {
                return hidden.saves();
            }

            @Override
            public void forEach(Consumer<Row> action) {
                load(keys, keys, action);
            }

            @Override
            public void close() {
                log.close();
            }
        };
    }

    @Override
    public void close() {
        log.close();
    }
}
