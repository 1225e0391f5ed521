package dev.meshkeep.history.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.LiveMesh;
import dev.meshkeep.checkpoint.RawWorker;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.schemas.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Working a part of the world out backwards, beside reading the whole log. */
class RewindTest {
    private static final int KEYS = 30;
    private static final List<String> CONTAINERS = List.of("yard", "dock", "mill");

    @AutoClose
    private final LiveMesh mesh = new LiveMesh(2);

    private final LogPast fromTheStart = new LogPast(mesh.config());
    private final LogPast backwards =
            LogPast.beside(new Present(mesh.start().reader(), mesh.requester()), mesh.config());
    private final RawWorker worker = mesh.worker("w1");
    private final Random random = new Random(7);
    private final TreeMap<String, Entity> alive = new TreeMap<>();
    /** The second halves of trades whose first were sent before a moment. */
    private final List<Runnable> halves = new ArrayList<>();

    private final Set<String> trading = new HashSet<>();
    private int serial;

    @Test
    void itGivesWhatTheWholeLogDoes() {
        for (int i = 0; i < KEYS; i++) create();
        settle();
        // More than a first step back, and more than will ever come after.
        mesh.store(IntStream.range(0, 12_000)
                .boxed()
                .collect(Collectors.toMap(i -> "dormant" + i, i -> Entities.in("far", new byte[0]))));
        List<Long> moments = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            for (int step = 0; step < 40; step++) play();
            moments.add(settle());
            halves.forEach(Runnable::run);
            halves.clear();
            trading.clear();
        }
        settle();

        Set<String> met = new HashSet<>();
        for (long atMs : moments) {
            Map<String, EntityRecord> all = recordsOf(fromTheStart.at(atMs));
            for (Selection part : List.of(Selection.of(null, any(CONTAINERS), null), Selection.of("e1", null, null))) {
                Map<String, EntityRecord> expected = recordsOf(fromTheStart.at(atMs, part));
                assertThat(recordsOf(backwards.at(atMs, part))).isEqualTo(expected);
                if (expected.keySet().stream().anyMatch(MessageRecords::isKey)) met.add("message");
            }
            try (WorldIndex index = backwards.indexAt(atMs, Selection.of(null, "yard", null), Erasures.NONE)) {
                assertThat(index).isInstanceOf(Rewind.class);
                if (!index.leftOut().isEmpty()) met.add("torn");
                if (!index.cargoOf(index.selected()).isEmpty()) met.add("cargo");
                // What changes after the index was opened makes no difference either.
                for (int step = 0; step < 10; step++) save(any(List.copyOf(alive.keySet())), null);
                settle();
                checkEveryKey(index, all);
            }
        }
        assertThat(met).containsExactlyInAnyOrder("message", "torn", "cargo");
    }

    @Test
    void theFirstReleasesRecordsAreReadFromTheStart() {
        for (int i = 0; i < KEYS; i++) create();
        long atMs = settle();
        Entity elsewhere = Entities.in("elsewhere", new byte[0]);
        EntityRecord moved = new EntityRecord(1L, 2L, 0L, 0L, 0L, 0L, Change.EDITED, 1L, "", "", null, elsewhere);
        try (Producer<byte[], byte[]> producer = mesh.config().producer(Map.of())) {
            byte[] value = Wire.singleObject().entities().encode(moved);
            var unused =
                    producer.send(new ProducerRecord<>(mesh.config().topics().entities(), "e0".getBytes(UTF_8), value));
        }
        Selection first =
                Selection.of(null, requireNonNull(alive.get("e0")).getLocation().getContainer(), null);

        try (WorldIndex index = backwards.indexAt(atMs, first, Erasures.NONE)) {
            assertThat(index).isInstanceOf(ScannedIndex.class);
            assertThat(index.selected()).contains("e0");
        }
    }

    private void checkEveryKey(WorldIndex index, Map<String, EntityRecord> all) {
        Set<String> keys = new HashSet<>(Set.of("dormant5", "never"));
        for (int i = 0; i < serial; i++) keys.add("e" + i);
        all.keySet().stream().filter(MessageRecords::isKey).forEach(keys::add);
        Map<String, EntityRecord> expected = new HashMap<>(all);
        expected.keySet().retainAll(keys);
        Map<String, EntityRecord> loaded = new HashMap<>();

        index.load(keys, row -> loaded.put(row.key(), row.record()));

        assertThat(loaded).isEqualTo(expected);
        for (String key : List.of("dormant5", "never", "e0", "e" + (serial - 1), "e" + random.nextInt(serial)))
            assertThat(index.has(key)).as(key).isEqualTo(all.containsKey(key));
    }

    private void play() {
        String key = any(List.copyOf(alive.keySet()));
        String other = any(List.copyOf(alive.keySet()));
        if (trading.contains(key)) return;
        switch (random.nextInt(8)) {
            case 0 -> create();
            case 1 -> {
                alive.remove(key);
                worker.send(key, new Delete(1L, "", null));
            }
            case 2 -> {
                Save move = Entities.move(1, random.nextInt(100));
                move.setReason("so that it is published");
                worker.send(key, move);
            }
            case 3 -> send(key);
            case 4 -> worker.send(key, new CancelTimer("timer", null));
            case 5, 6 -> {
                if (!other.equals(key) && !trading.contains(other)) trade(key, other);
            }
            default -> save(key, null);
        }
    }

    private void trade(String one, String other) {
        List<TransactionMember> both = List.of(new TransactionMember(one, 1L), new TransactionMember(other, 1L));
        Transaction trade = new Transaction("trade", worker.incarnation(), worker.nextSequence(), both);
        save(one, trade);
        if (random.nextInt(3) > 0) {
            save(other, trade);
        } else {
            trading.add(other);
            halves.add(() -> save(other, trade));
        }
    }

    private void send(String to) {
        long dueAtMs = System.currentTimeMillis() + 3_600_000;
        worker.send(
                to,
                new Send(
                        new Message("timer", to, "ring", MessageRecords.NOTHING, "", false, dueAtMs, 0L, 0L, null),
                        null));
    }

    private void create() {
        String key = "e" + serial++;
        worker.send(key, Entities.create(changed(key)));
    }

    private void save(String key, @Nullable Transaction trade) {
        worker.send(key, new Save(1L, false, false, "", trade, changed(key)));
    }

    /** Large enough for pose records, and aboard only what has a lesser key. */
    private Entity changed(String key) {
        byte[] state = new byte[300];
        random.nextBytes(state);
        String carrier = random.nextInt(3) == 0 ? alive.lowerKey(key) : null;
        Location at = carrier == null ? new Location("", any(CONTAINERS), "", "") : new Location("", "", "", carrier);
        Entity entity = Entities.at(at, state);
        alive.put(key, entity);
        return entity;
    }

    /** Gives a time that parts all that was sent from all that will be. */
    private long settle() {
        assertThat(worker.settle()).noneMatch(Refused.class::isInstance);
        long atMs = mesh.requester().logTime().join();
        await().pollInterval(Duration.ofMillis(1)).until(() -> System.currentTimeMillis() > atMs);
        return atMs;
    }

    private String any(List<String> all) {
        return all.get(random.nextInt(all.size()));
    }

    private static Map<String, EntityRecord> recordsOf(World world) {
        Map<String, EntityRecord> records = new HashMap<>();
        try (world) {
            world.forEach(
                    row -> assertThat(records.put(row.key(), row.record())).isNull());
        }
        return records;
    }
}
