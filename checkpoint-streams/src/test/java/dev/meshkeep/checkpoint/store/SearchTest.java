package dev.meshkeep.checkpoint.store;

import static dev.meshkeep.query.Operator.AT_LEAST;
import static dev.meshkeep.query.Operator.EQUAL_TO;
import static dev.meshkeep.query.Operator.LESS_THAN;
import static dev.meshkeep.query.Operator.ONE_OF;
import static dev.meshkeep.query.Operator.STARTS_WITH;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.checkpoint.rule.Header;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.query.engine.Matches;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.schemas.wire.Wire;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateSchema;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries beside plain Java on a map, through saves that RocksDB lacks, moves, deletes, builds of indexes and restarts. */
class SearchTest {
    private record Player(String key, Long gold, String guild, String room) {}

    private record Case(EntityQuery query, Predicate<Player> where, Comparator<Player> order) {}

    private static final EntityQuery ALL = EntityQuery.of("player");
    private static final Comparator<Player> BY_KEY = comparing(Player::key);
    private static final Comparator<Player> RICHEST =
            comparing(Player::gold, nullsLast(reverseOrder())).thenComparing(BY_KEY.reversed());
    private static final Comparator<Player> POOREST =
            comparing(Player::gold, nullsLast(naturalOrder())).thenComparing(BY_KEY);
    private static final List<Case> CASES = List.of(
            new Case(ALL, any -> true, BY_KEY),
            new Case(ALL.sortDescending("gold"), any -> true, RICHEST),
            new Case(ALL.sortAscending("gold"), any -> true, POOREST),
            new Case(
                    ALL.sortDescending("guild").sortAscending("gold"),
                    any -> true,
                    comparing(Player::guild, reverseOrder())
                            .thenComparing(Player::gold, nullsLast(naturalOrder()))
                            .thenComparing(BY_KEY.reversed())),
            new Case(
                    ALL.where("gold", AT_LEAST, -3).where("gold", LESS_THAN, 4).sortDescending("gold"),
                    it -> it.gold != null && it.gold >= -3 && it.gold < 4,
                    RICHEST),
            new Case(ALL.where("gold", EQUAL_TO, null), it -> it.gold == null, BY_KEY),
            new Case(
                    ALL.where("gold", AT_LEAST, Long.MAX_VALUE - 1),
                    it -> it.gold != null && it.gold >= Long.MAX_VALUE - 1,
                    BY_KEY),
            new Case(
                    ALL.where("guild", ONE_OF, List.of("g1", "g17")).sortAscending("gold"),
                    it -> Set.of("g1", "g17").contains(it.guild),
                    POOREST),
            new Case(
                    ALL.where("guild", STARTS_WITH, "g1").sortAscending("guild"),
                    it -> it.guild.startsWith("g1"),
                    comparing(Player::guild).thenComparing(BY_KEY)),
            new Case(
                    ALL.where(".containerId", EQUAL_TO, "room1").sortDescending("gold"),
                    it -> it.room.equals("room1"),
                    RICHEST),
            new Case(
                    ALL.where(".key", STARTS_WITH, "player:1").sortDescending("gold"),
                    it -> it.key.startsWith("player:1"),
                    RICHEST),
            new Case(ALL.search("R:12"), it -> it.key.contains("r:12"), BY_KEY));

    @TempDir
    Path folder;

    private final StoreMemory memory = new StoreMemory(16 << 20);
    private final Map<String, Player> model = new HashMap<>();
    private final Random random = new Random(19);
    private FieldCatalog fields = declaring();
    private PartitionStore store;
    private LoggedLedger ledger;
    private long nowMs;
    private long version;

    @BeforeEach
    void open() {
        Changelog.Origin origin = new Changelog.Origin() {
            @Override
            public String id() {
                return "topic";
            }

            @Override
            public boolean mayHaveDroppedRemovals(int partition, long offset, long currentAtMs) {
                return false;
            }
        };
        store = PartitionStore.open(folder, 0, origin, memory, Wire.singleObject(), () -> Instant.ofEpochMilli(nowMs));
        ledger = store.ledger(false, (log, key, value, was) -> {});
    }

    @AfterEach
    void close() {
        store.close();
        memory.close();
    }

    @Test
    void everyWayOfSearchingAgreesWithTheModel() {
        play(4_000);
        check();

        fields = declaring("gold", "guild");
        store.view().searches().keepIndexes(fields);
        int steps = 0;
        for (; store.view().searches().buildIndexes(); steps++) play(300);
        assertThat(steps).as("saves came during the build").isGreaterThan(1);
        for (int round = 0; round < 4; round++) {
            play(800);
            check();
        }

        store.close();
        open();
        check();
        assertThat(find(ALL.sortDescending("gold").limit(10)).examined()).isEqualTo(11);
    }

    @Test
    void anIndexThatWasDroppedIsBuiltAfresh() {
        play(500);
        for (String indexed : List.of("gold", "guild", "gold")) {
            fields = declaring(indexed);
            store.view().searches().keepIndexes(fields);
            while (store.view().searches().buildIndexes()) {}
            play(1_000);
        }
        check();
    }

    @Test
    void aDamagedStateIsCountedWithAnIndexAndWithout() {
        play(200);
        put("broken", "player", "room0", new byte[] {1, 9, 0, 3}, Change.SAVED);
        commit();
        assertThat(find(ALL.sortDescending("gold").limit(3)).unreadable()).isOne();

        fields = declaring("gold");
        store.view().searches().keepIndexes(fields);
        store.view().searches().buildIndexes();
        Matches indexed = find(ALL.sortDescending("gold").limit(3));
        assertThat(indexed.unreadable()).isOne();
        assertThat(indexed.examined()).isLessThan(50);
    }

    @Test
    void recordsOfAnOlderVersionAreCountedAlsoWhereAnIndexPassesOverThem() {
        for (int i = 0; i < 203; i++) {
            Map<String, byte[]> entries = new HashMap<>(Map.of("gold", Codecs.LONG.encode((long) i)));
            if (i >= 3) entries.put(StateBlob.VERSION_ENTRY, Codecs.INT.encode(2));
            put("player:" + i, "player", "room0", StateBlob.of(entries), Change.SAVED);
        }
        commit();
        store.close();
        open();
        SchemaCatalog catalog = new SchemaCatalog();
        catalog.add(schema());
        catalog.add(new StateSchema(
                TypeInfo.newBuilder(schema("gold").info()).setVersion(2).build()));
        fields = new FieldCatalog(catalog);
        EntityQuery rich = ALL.where("gold", ONE_OF, List.of(200, 201, 202));
        assertThat(find(rich).notUpgraded()).isEqualTo(3);

        store.view().searches().keepIndexes(fields);
        while (store.view().searches().buildIndexes()) {}
        for (EntityQuery query : List.of(rich, ALL.sortDescending("gold").limit(2)))
            assertThat(find(query))
                    .extracting(Matches::examined, Matches::notUpgraded)
                    .containsExactly(3L, 3L);
        assertThat(find(ALL.sortAscending("gold").limit(2)).notUpgraded()).isEqualTo(3);
        Matches old = find(ALL.where(".typeVersion", EQUAL_TO, 1));
        assertThat(old.found()).extracting(Matches.Match::key).containsExactly("player:0", "player:1", "player:2");
        assertThat(old.notUpgraded()).isZero();
    }

    private void check() {
        for (Case one : CASES) {
            List<String> expected = model.values().stream()
                    .filter(one.where)
                    .sorted(one.order)
                    .map(Player::key)
                    .toList();
            List<String> found = new ArrayList<>();
            String after = "";
            do {
                Matches page = find(one.query.limit(found.size() < 20 ? 7 : 190).after(after));
                page.found().forEach(match -> found.add(match.key()));
                after = page.cursor();
            } while (!after.isEmpty());
            assertThat(found).as("%s", one.query).isEqualTo(expected).isNotEmpty();
        }
    }

    /** So few bytes that they end some of the pages. */
    private Matches find(EntityQuery query) {
        return store.view().searches().find(fields.compile(query), 9_000);
    }

    private void play(int saves) {
        for (int i = 1; i <= saves; i++) {
            int number = random.nextInt(1_600);
            String key = List.of("a", "player:", "player:", "z").get(number % 4) + number;
            Player old = model.remove(key);
            int dice = random.nextInt(20);
            String room = old != null && dice > 6 ? old.room : "room" + random.nextInt(3);
            Long gold = random.nextInt(10) == 0
                    ? null
                    : (Long) (random.nextInt(20) == 0 ? Long.MAX_VALUE - random.nextInt(4) : random.nextLong(-20, 20));
            Player player = new Player(key, gold, "g" + random.nextInt(40), room);
            if (dice == 0 && ledger.header(key) != null) ledger.remove(key);
            else
                put(
                        key,
                        dice == 1 ? "crate" : "player",
                        room,
                        stateOf(player),
                        dice == 2 || dice == 0 ? Change.DELETED : Change.SAVED);
            if (dice > 2) model.put(key, player);
            if (i % 100 == 0) commit();
        }
    }

    private void put(String key, String type, String room, byte[] state, Change change) {
        Entity entity = Entities.in(room, state);
        entity.setTypeName(type);
        EntityRecord record = new EntityRecord(1L, ++version, 0L, 0L, 0L, 0L, change, nowMs, "w", "", null, entity);
        ledger.put(key, record, Header.of(record));
    }

    /** Some saves get old enough to be written to RocksDB, and the latest do not. */
    private void commit() {
        nowMs += 4_000;
        ledger.publish();
        store.commit(Changelog.ENTITIES, version);
    }

    private static byte[] stateOf(Player player) {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        entries.put(Stamp.ENTRY, Stamp.of(schema()).encode());
        if (player.gold != null) entries.put("gold", Codecs.LONG.encode(player.gold));
        entries.put("guild", Codecs.STRING.encode(player.guild));
        return StateBlob.of(entries);
    }

    private static StateSchema schema(String... indexed) {
        return new StateSchema(TypeInfo.newBuilder()
                .setName("player")
                .setVersion(1)
                .setLifetime(Lifetime.BY_KEY)
                .setEntries(Map.of("gold", Codecs.LONG.shape(), "guild", Codecs.STRING.shape()))
                .setIndexed(List.of(indexed))
                .build());
    }

    private static FieldCatalog declaring(String... indexed) {
        SchemaCatalog catalog = new SchemaCatalog();
        catalog.add(schema(indexed));
        return new FieldCatalog(catalog);
    }
}
