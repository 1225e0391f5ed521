package dev.meshkeep.checkpoint.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.read.Filter;
import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.StateBlob;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The store beside a plain map, through evictions, aborted transactions and replays. */
class PartitionStoreTest {
    private record Logged(String key, ByteBuffer value) {}

    private static final Wire WIRE = Wire.singleObject();
    private static final int KEYS = 1_500;
    private static final int PLACES = 5;

    private static final List<Filter> FILTERS = List.of(
            Filter.ALL.ofType("ship"),
            Filter.ALL.ofType("crate"),
            Filter.ALL.ofType("crate").withKeyPrefix("k1"),
            Filter.ALL.inScope("s0").ofType("ship"),
            Filter.ALL.inScope(""),
            Filter.ALL.withOwned(true),
            Filter.ALL.withOwned(false));

    @TempDir
    Path folder;

    private final List<Logged> changelog = new ArrayList<>();
    private final List<Logged> uncommitted = new ArrayList<>();
    private final StoreMemory memory = new StoreMemory(2 << 20);
    private String topicId = "first";
    private boolean removalsDropped;
    private long nowMs;
    private int maxStateBytes = 3_000;
    private PartitionStore store;
    private LoggedLedger ledger;

    @AfterEach
    void close() {
        store.close();
        memory.close();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, true", "4, false", "5, false"})
    void itAgreesWithAMapWhateverIsEvictedAbortedOrReplayed(int seed, boolean outgrowsTheCache) {
        if (!outgrowsTheCache) maxStateBytes = 400;
        Random random = new Random(seed);
        NavigableMap<String, EntityRecord> committed = new TreeMap<>();
        int replayed = 0;
        open();
        for (int round = 0; round < 40; round++) {
            NavigableMap<String, EntityRecord> open = new TreeMap<>(committed);
            store.prefetch(
                    Stream.generate(() -> anyKey(random))
                            .limit(random.nextInt(300))
                            .toArray(String[]::new),
                    index -> index % 5 == 0 ? null : Places.container("room" + index % PLACES));
            for (int writes = random.nextInt(600); writes > 0; writes--) write(random, open);
            checkLedger(random, open);
            checkView(committed);
            nowMs += random.nextInt(20_000);
            if (random.nextInt(5) > 0) {
                commit();
                committed = open;
                continue;
            }
            store.close();
            open();
            assertThat(store.offset(Changelog.ENTITIES)).isEqualTo(changelog.size() - 1);
            // After a crash RocksDB is ahead of the offset that it names.
            for (Logged old : List.copyOf(changelog.subList(random.nextInt(changelog.size() + 1), changelog.size()))) {
                store.restore(Changelog.ENTITIES, old.key, old.value == null ? null : StateBlob.bytesOf(old.value));
                if (++replayed % 300 == 0) commit();
            }
            commit();
        }
        assertThat(changelog).anyMatch(logged -> PoseRecords.isKey(logged.key) && logged.value != null);
        assertThat(replayed).as("seed %d replayed nothing", seed).isPositive();
        long stateBytes = committed.values().stream()
                .mapToLong(record -> record.getEntity().getState().remaining())
                .sum();
        assertThat(stateBytes > memory.heapShare()).isEqualTo(outgrowsTheCache);
    }

    @Test
    void aBatchOfPosesIsReplayedWithinTheCeiling() {
        open();
        Random random = new Random(1);
        Map<String, EntityRecord> model = new TreeMap<>();
        for (int i = 0; i < 10_000; i++) write(random, model);
        commit();
        store.close();
        open();

        for (Logged old : changelog) {
            if (!PoseRecords.isKey(old.key) || old.value == null) continue;
            store.restore(Changelog.ENTITIES, old.key, StateBlob.bytesOf(old.value));
            assertThat(store.uncommittedBytes()).isLessThanOrEqualTo(memory.uncommittedBytes());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "topic", "removals", "files"})
    void itIsWipedOnlyIfReplayCannotMendIt(String changed) throws IOException {
        open();
        write(new Random(1), new TreeMap<>());
        commit();
        store.close();

        if (changed.equals("topic")) topicId = "second";
        if (changed.equals("files")) Files.writeString(folder.resolve("CURRENT"), "damaged");
        removalsDropped = changed.equals("removals");
        open();

        boolean kept = changed.equals("nothing");
        assertThat(store.offset(Changelog.ENTITIES)).isEqualTo(kept ? 0 : PartitionStore.NO_OFFSET);
        assertThat(ledger.keys("", 10)).hasSize(kept ? 1 : 0);
    }

    private void open() {
        Changelog.Origin origin = new Changelog.Origin() {
            @Override
            public String id() {
                return topicId;
            }

            @Override
            public boolean mayHaveDroppedRemovals(int partition, long offset, long currentAtMs) {
                return removalsDropped;
            }
        };
        uncommitted.clear();
        store = PartitionStore.open(folder, 0, origin, memory, WIRE, () -> Instant.ofEpochMilli(nowMs));
        ledger = store.ledger(
                false,
                (log, key, value, was) ->
                        uncommitted.add(new Logged(key, value == null ? null : ByteBuffer.wrap(value))));
    }

    private void commit() {
        ledger.publish();
        changelog.addAll(uncommitted);
        uncommitted.clear();
        store.commit(Changelog.ENTITIES, changelog.size() - 1L);
    }

    private void write(Random random, Map<String, EntityRecord> model) {
        String key = anyKey(random);
        EntityRecord old = model.get(key);
        int dice = random.nextInt(20);
        if (old != null && dice == 0) {
            model.remove(key);
            ledger.remove(key);
            return;
        }
        if (old != null && old.getChange() != Change.DELETED && dice > 11) {
            EntityRecord pose = new EntityRecord(
                    old.getEpoch(),
                    old.getVersion() + 1,
                    old.getHolder(),
                    old.getSequence() + 1,
                    0L,
                    0L,
                    Change.SAVED,
                    nowMs,
                    "mover",
                    "",
                    null,
                    PoseRecords.blank(Entities.motionAt(random.nextFloat())));
            model.put(key, PoseRecords.onto(old, pose));
            ledger.putPose(key, pose, Header.of(old).movedBy(pose));
            return;
        }
        byte[] state = new byte[random.nextInt(maxStateBytes)];
        random.nextBytes(state);
        Location at = old != null && dice > 4
                ? old.getEntity().getLocation()
                : new Location(random.nextBoolean() ? "s0" : "", "room" + random.nextInt(PLACES), "", "");
        Entity entity = Entities.at(at, state);
        if (random.nextInt(8) == 0) entity.setTypeName("ship");
        entity.setOwned(random.nextInt(8) == 0);
        long version = old == null ? 1 : old.getVersion() + 1;
        Change change = dice == 1 ? Change.DELETED : Change.SAVED;
        EntityRecord record = new EntityRecord(
                1L + dice, version, random.nextLong(), version, 0L, 0L, change, nowMs, "w", "", null, entity);
        model.put(key, record);
        ledger.put(key, record, Header.of(record));
    }

    /** Some start with the name of a type, and the others sort before, between and after those. */
    private static String anyKey(Random random) {
        int number = random.nextInt(KEYS);
        return List.of("a", "crate:", "k", "ship:", "ship;").get(number % 5) + number;
    }

    private void checkLedger(Random random, NavigableMap<String, EntityRecord> model) {
        for (int i = 0; i < 100; i++) {
            String key = anyKey(random);
            EntityRecord expected = model.get(key);
            assertThat(ledger.header(key)).isEqualTo(expected == null ? null : Header.of(expected));
            if (expected != null) assertThat(ledger.record(key)).isEqualTo(expected);
        }
        String after = anyKey(random);
        String place = Places.container("room" + random.nextInt(PLACES));
        Set<String> later = model.tailMap(after, false).keySet();
        assertThat(ledger.keys(after, 50)).isEqualTo(later.stream().limit(50).toList());
        assertThat(ledger.keysIn(place, after, 50))
                .isEqualTo(later.stream()
                        .filter(key -> Header.of(model.get(key)).place().equals(place))
                        .limit(50)
                        .toList());
        assertThat(ledger.keysIn(place, "", KEYS))
                .isEqualTo(model.keySet().stream()
                        .filter(key -> Header.of(model.get(key)).place().equals(place))
                        .toList());
        assertThat(ledger.countInScope("s0"))
                .isEqualTo(model.values().stream()
                        .map(Header::of)
                        .filter(header -> !header.deleted() && header.scope().equals("s0"))
                        .count());
    }

    private void checkView(Map<String, EntityRecord> committed) {
        Map<String, EntityRecord> expected = new TreeMap<>(committed);
        expected.values().removeIf(record -> record.getChange() == Change.DELETED);
        Map<String, EntityRecord> byPlace = new TreeMap<>();
        Map<String, EntityRecord> byKey = new TreeMap<>();
        List<String> places = IntStream.range(0, PLACES)
                .mapToObj(i -> Places.container("room" + i))
                .toList();

        store.view()
                .visitPlaces(
                        places,
                        "",
                        (key, record) -> byPlace.put(key, WIRE.entities().decode(record.get())) == null);
        store.view()
                .visitKeys(
                        Filter.ALL,
                        "",
                        KEYS + 1,
                        (key, record) -> byKey.put(key, WIRE.entities().decode(record.get())) == null);

        assertThat(byPlace).isEqualTo(expected).isEqualTo(byKey);
        assertThat(store.view().count()).isEqualTo(expected.size());
        for (Filter filter : FILTERS) {
            List<String> found = new ArrayList<>();
            String last = "";
            do {
                last = store.view().visitKeys(filter, CommittedView.after(last), 90, (key, record) -> found.add(key));
            } while (!last.isEmpty());
            assertThat(found)
                    .as("%s", filter)
                    .isEqualTo(expected.keySet().stream()
                            .filter(key -> filter.matches(key, expected.get(key).getEntity()))
                            .toList());
        }
    }
}
