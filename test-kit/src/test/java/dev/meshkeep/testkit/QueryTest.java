package dev.meshkeep.testkit;

import static dev.meshkeep.query.Operator.EQUAL_TO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.query.Condition;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.Row;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.WorkerListener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a query means, as a worker sees it. */
class QueryTest {
    enum Role {
        MAGE,
        ROGUE
    }

    record Item(int id, String note) {}

    record Stats(short level, float speed) {}

    static final class Hero {
        String name = "";

        @Persist(indexed = true)
        long gold;

        @Persist
        Role role = Role.MAGE;

        @Persist
        Stats stats = new Stats((short) 1, 1);

        @Persist
        List<Item> bag = new ArrayList<>();

        @Persist
        Map<String, Integer> ores = new HashMap<>();

        @Persist
        Optional<String> guild = Optional.empty();

        @Persist
        Vec3 home = Vec3.ZERO;

        @Persist
        byte[] portrait = {1};
    }

    static final class Champion {
        @Persist
        double wealth;
    }

    private static final EntityType<Hero> HERO = hero().indexed("stats.level").build();
    private static final EntityQuery HEROES = EntityQuery.of("hero");
    private static final TestMesh MESH = TestMesh.seeded(1).types(HERO).start();

    private static EntityType.Builder<Hero> hero() {
        return EntityType.byKey("hero", Hero::new).annotatedFields().displayName(hero -> hero.name);
    }

    @BeforeAll
    static void populate() {
        MESH.addWorker("a", worker -> new WorkerListener() {});
        save(MESH, "ada", hero -> {
            hero.name = "Straße";
            hero.gold = (1L << 53) + 1;
            hero.stats = new Stats((short) 12, 0.1f);
            hero.bag = List.of(new Item(7, "x"), new Item(9, "null"));
            hero.ores = Map.of("iron.raw", 5);
        });
        save(MESH, "bob", hero -> {
            hero.name = "ΟΔΥΣΣΕΥΣ";
            hero.gold = 1L << 53;
            hero.role = Role.ROGUE;
            hero.bag = List.of(new Item(9, "a=b, \"c\""));
            hero.guild = Optional.of("owls");
            hero.home = new Vec3(1, -2.5f, 3);
        });
        save(MESH, "cy", hero -> hero.gold = -4);
    }

    @AfterAll
    static void stop() {
        MESH.close();
    }

    private static void save(TestMesh mesh, String key, Consumer<Hero> change) {
        Hero hero = mesh.await(mesh.worker("a").claim(HERO, key, Hero::new));
        change.accept(hero);
        mesh.await(mesh.worker("a").saveNow(hero, ""));
    }

    private static List<Row> rows(EntityQuery query) {
        return MESH.await(MESH.worker("a").query(query)).rows();
    }

    private static String keys(EntityQuery query) {
        return rows(query).stream().map(Row::key).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gold=9007199254740993      | ada
            gold<9007199254740993      | bob cy
            Hero.gold >= -4.5          | ada bob cy
            gold>1e30                  | ''
            role!=MAGE                 | bob
            role in ROGUE, MAGE        | ada bob cy
            stats.level>=10            | ada
            stats.speed=0.1            | ada
            bag.id=9                   | ada bob
            bag.id!=7                  | bob
            bag.0.id=9                 | bob
            bag.#size=0                | cy
            bag.note="null"            | ada
            bag.note~A=B               | bob
            bag.note in ["x","y"]      | ada
            ores.iron.raw>4            | ada
            ores.gold=null             | ada bob cy
            guild!=null                | bob
            guild!=bats                | bob
            guild^=ow                  | bob
            home.y<0                   | bob
            .name=Straße               | ada
            """)
    void aConditionFinds(String condition, String keys) {
        assertThat(keys(HEROES.where(Condition.parse(condition)))).isEqualTo(keys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            glod=1         | hero has no field glod; it has bag, gold, guild, home, ores, portrait, role, stats
            stats.lvl=1    | stats has no part lvl; its parts are level, speed
            stats=1        | stats is no single value
            gold=lots      | gold is of type long, and cannot be 'lots'
            gold~1         | ~ is for text
            gold>null      | takes one value
            role=BARD      | one of MAGE, ROGUE
            ores=1         | ores is a map
            portrait=AQ    | holds bytes
            .epoch=1       | a record has no field .epoch
            gold           | is no condition
            """)
    void aMistakeIsNamed(String condition, String error) {
        assertThatThrownBy(() -> rows(HEROES.where(Condition.parse(condition)))).hasMessageContaining(error);
    }

    @Test
    void aPlayersTextHasNoSyntax() {
        assertThat(keys(HEROES.where("bag.note", EQUAL_TO, "a=b, \"c\""))).isEqualTo("bob");
        assertThat(keys(HEROES.where("guild", EQUAL_TO, "null"))).isEmpty();
        assertThat(keys(HEROES.search(".*"))).isEmpty();
    }

    @Test
    void aSearchIgnoresLetterCase() {
        assertThat(keys(EntityQuery.ofAllTypes().search("STRASS"))).isEqualTo("ada");
        assertThat(keys(HEROES.search("οδυσ"))).isEqualTo("bob");
        assertThat(keys(HEROES.search("Y"))).isEqualTo("cy");
    }

    @Test
    void aRowHasExactValuesAndThoseWithoutOneComeLast() {
        Row richest = rows(HEROES.sortDescending("gold").limit(1)).get(0);
        assertThat(richest.getLong("gold")).isEqualTo((1L << 53) + 1);
        assertThat(richest.fields())
                .containsEntry("stats", Map.of("level", 12L, "speed", 0.1))
                .doesNotContainKey("portrait");
        assertThat(richest.held()).isTrue();
        assertThat(rows(HEROES.select("role")).get(1).fields()).isEqualTo(Map.of("role", "ROGUE"));
        assertThat(keys(HEROES.sortAscending("guild"))).isEqualTo("bob ada cy");
        assertThat(keys(HEROES.sortDescending("guild"))).isEqualTo("bob cy ada");
    }

    @Test
    void onlyAFieldWithOneValueIsSortedByOrIndexed() {
        assertThatThrownBy(() -> rows(HEROES.sortAscending("bag.id"))).hasMessageContaining("cannot be sorted by");
        assertThatThrownBy(() -> hero().indexed("bag.id").build()).hasMessageContaining("cannot be indexed");
        assertThatThrownBy(() -> hero().indexed("glod").build()).hasMessageContaining("no field glod");
    }

    @Test
    void oldRecordsAnswerToTheNewNamesOfTheirTypeAndField() {
        EntityType<Champion> champion = EntityType.byKey("champion", Champion::new)
                .annotatedFields()
                .formerly("hero")
                .renamed("gold", "wealth")
                .build();
        try (TestMesh mesh = TestMesh.seeded(2).types(HERO).start()) {
            mesh.addWorker("a", worker -> new WorkerListener() {});
            save(mesh, "poor", hero -> hero.gold = 2);
            save(mesh, "rich", hero -> hero.gold = 3);
            mesh.addWorker("b", worker -> worker.types(champion), worker -> new WorkerListener() {});
            Champion between = mesh.await(mesh.worker("b").claim(champion, "between", Champion::new));
            between.wealth = 2.5;
            mesh.await(mesh.worker("b").saveNow(between, ""));

            assertThat(mesh.await(mesh.worker("b")
                                    .query(EntityQuery.of("champion").sortDescending("wealth")))
                            .rows())
                    .extracting(row -> row.key() + " " + row.getDouble("wealth"))
                    .containsExactly("rich 3.0", "between 2.5", "poor 2.0");
        }
    }
}
