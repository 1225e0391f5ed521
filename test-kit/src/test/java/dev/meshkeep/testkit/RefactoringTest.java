package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateReader;
import dev.meshkeep.state.StateWriter;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A player is saved by one build, and logs in on the next. */
@SuppressWarnings("SameNameButDifferent") // Two builds of one game.
class RefactoringTest {
    private final TestMesh mesh = TestMesh.seeded(1).containers("town").start();
    private final List<String> warnings = new ArrayList<>();

    static final class Old {
        enum Rank {
            GUEST,
            ADMIN,
            BANNED
        }

        record Item(String name, int count, Rank needs) {}

        static class Player {
            @Persist
            int gold = 1500;

            @Persist
            Rank rank = Rank.BANNED;

            @Persist
            Map<Rank, List<Item>> bags = Map.of(Rank.ADMIN, List.of(new Item("key", 3, Rank.BANNED)));
        }
    }

    static final class New {
        enum Rank {
            GUEST,
            HELPER,
            BANNED,
            ADMIN
        }

        record Item(Rank needs, long count, float wear, String name) {}

        static class Being {
            @Persist
            double gold;
        }

        static class Hero extends Being {
            @Persist
            Rank rank = Rank.GUEST;

            @Persist
            Map<Rank, List<Item>> bags = Map.of();
        }
    }

    static class Purse {
        @Persist
        int coins;
    }

    static class Wallet {
        @Persist
        int gold = 1500;
    }

    static class Thief extends Wallet {
        @Persist
        int loot;
    }

    static class Sorted {
        @Persist
        Map<String, Integer> homes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        @Persist
        Set<Integer> scores = new TreeSet<>(Comparator.reverseOrder());

        @Persist
        Map<String, Map<String, Integer>> nested = new HashMap<>();
    }

    @AfterEach
    void stop() {
        mesh.close();
    }

    private static <T> EntityType.Builder<T> player(Supplier<T> factory) {
        return EntityType.<T>byKey("player", factory).annotatedFields();
    }

    private static <V> EntityType.Builder<Object[]> gold(Codec<V> codec, Class<V> type) {
        return EntityType.<Object[]>byKey("player", () -> new Object[1])
                .field("gold", codec, player -> type.cast(player[0]), (player, gold) -> player[0] = gold);
    }

    private Worker deploy(EntityType<?> type) {
        mesh.addWorker("a", worker -> worker.types(type), worker -> new WorkerListener() {
            @Override
            public void onUnreadableType(String typeName, String why) {
                warnings.add(why);
            }
        });
        return mesh.worker("a");
    }

    /** Logs in on a build, and out again. */
    private <T> T visit(EntityType.Builder<T> build, Supplier<T> ifNew) {
        EntityType<T> type = build.build();
        Worker worker = deploy(type);
        T player = mesh.await(worker.claim(type, "p", ifNew));
        mesh.await(worker.saveNow(player, "visit"));
        mesh.await(worker.release(player));
        mesh.runUntilQuiet();
        return player;
    }

    @Test
    void theCommonChangesNeedNoVersionAndCanBeRolledBack() {
        visit(player(Old.Player::new), Old.Player::new);

        New.Hero hero = visit(player(New.Hero::new), New.Hero::new);

        assertThat(hero.gold).isEqualTo(1500);
        assertThat(hero.rank).isEqualTo(New.Rank.BANNED);
        assertThat(hero.bags).isEqualTo(Map.of(New.Rank.ADMIN, List.of(new New.Item(New.Rank.BANNED, 3, 0, "key"))));
        assertThat(mesh.stored("p").orElseThrow().entries()).containsOnlyKeys("Being.gold", "Hero.rank", "Hero.bags");
        assertThat(warnings).isEmpty();
        Old.Player back = visit(
                player(() -> {
                    Old.Player blank = new Old.Player();
                    blank.gold = 0;
                    blank.rank = Old.Rank.GUEST;
                    blank.bags = Map.of();
                    return blank;
                }),
                Old.Player::new);
        assertThat(back)
                .usingRecursiveComparison()
                .withEqualsForType(Object::equals, Map.class)
                .isEqualTo(new Old.Player());
        assertThat(warnings).singleElement().asString().contains("player, field Player.bags");
    }

    @Test
    void aReadWithoutHoldingIsConvertedToo() {
        visit(player(Old.Player::new), Old.Player::new);

        SavedEntity read =
                mesh.await(deploy(player(New.Hero::new).build()).peek("p")).orElseThrow();

        assertThat(read.get("Player.rank", Codecs.enumOf(New.Rank.class))).contains(New.Rank.BANNED);
        assertThat(read.get("Player.gold", Codecs.FLOAT)).contains(1500f);
        assertThatThrownBy(() -> read.get("Player.gold", Codecs.UUID)).hasMessageContaining("saved as int");
    }

    @Test
    void aBuildThatCannotReadTheWorldIsRefusedAtOnceAndDisplacesNobody() {
        visit(gold(Codecs.INT, Integer.class), () -> new Object[] {1500});

        for (EntityType.Builder<Object[]> changed :
                List.of(gold(Codecs.STRING, String.class), gold(Codecs.SHORT, Short.class))) {
            assertThatThrownBy(() -> deploy(changed.build()))
                    .isInstanceOf(MeshException.class)
                    .hasMessageContainingAll("player, field gold", "saved as int", "raise the type's version");
        }

        assertThat(mesh.worker("a").health().isMember()).isTrue();
        EntityType.Builder<Object[]> upgraded = gold(Codecs.STRING, String.class)
                .version(2)
                .upgrade(1, old -> old.convert("gold", Codecs.INT, Codecs.STRING, gold -> gold + " g"));
        assertThat(visit(upgraded, null)).containsExactly("1500 g");
        assertThat(warnings).isEmpty();
    }

    @Test
    void anUpgradeThatForgetsAFieldIsReportedOnJoining() {
        visit(gold(Codecs.INT, Integer.class), () -> new Object[] {1500});

        deploy(gold(Codecs.STRING, String.class)
                .version(2)
                .upgrade(1, old -> {})
                .build());

        assertThat(warnings).singleElement().asString().contains("player, field gold");
    }

    @Test
    void aNumberThatWouldBeRoundedIsRefused() {
        visit(gold(Codecs.INT, Integer.class), () -> new Object[] {16_777_217});

        assertThatThrownBy(() -> visit(gold(Codecs.FLOAT, Float.class), () -> new Object[] {0f}))
                .hasMessageContaining("cannot hold 16777217 exactly");
    }

    @Test
    void aRenamedFieldIsNeverSilentlyReset() {
        visit(player(Wallet::new), Wallet::new);

        assertThatThrownBy(() -> visit(player(Purse::new), Purse::new))
                .hasMessageContaining("renamed(\"Wallet.gold\", \"Purse.coins\")");

        assertThat(visit(player(Purse::new).renamed("gold", "coins"), Purse::new).coins)
                .isEqualTo(1500);
        assertThat(visit(gold(Codecs.INT, Integer.class), null)).containsExactly(1500);
    }

    @Test
    void aFieldThatWasRemovedOnPurposeMakesWayForANewOne() {
        visit(player(Wallet::new), Wallet::new);

        assertThat(visit(player(Purse::new).removed("gold"), Purse::new).coins).isZero();

        assertThat(mesh.stored("p").orElseThrow().get("Wallet.gold", Codecs.LONG))
                .contains(1500L);
    }

    @Test
    void aSubclassWithFieldsOfItsOwnIsRefusedOnEveryWayIn() {
        EntityType<Wallet> type = player(Wallet::new).build();
        Worker worker = deploy(type);

        assertThatThrownBy(() -> worker.spawn(type, new Thief(), Place.nowhere()))
                .hasMessageContaining("Thief.loot");
        assertThatThrownBy(() -> worker.claimOnto(type, "p", new Thief(), false))
                .hasMessageContaining("Thief.loot");
        assertThatThrownBy(() -> mesh.await(worker.claim(type, "p", Thief::new)))
                .hasMessageContaining("Thief.loot");
        assertThat(mesh.stored(type)).isEmpty();
    }

    @Test
    void aComparatorComesBackOrTheSaveIsRefused() {
        Sorted first = new Sorted();
        first.homes.put("Base", 1);
        first.scores.addAll(List.of(1, 3));
        visit(player(Sorted::new), () -> first);

        Sorted second = visit(player(Sorted::new), Sorted::new);
        second.scores.add(2);

        assertThat(second.homes.get("base")).isEqualTo(1);
        assertThat(second.scores).containsExactly(3, 2, 1);
        second.nested.put("inner", first.homes);
        EntityType<Sorted> type = player(Sorted::new).build();
        Worker worker = deploy(type);
        assertThatThrownBy(() -> worker.spawn(type, second, Place.nowhere()))
                .hasMessageContainingAll("Sorted.nested", "comparator");
    }

    @Test
    void aConstantCanBeInsertedBesideALayoutOfTheGamesOwn() {
        Codec<String> own = Codec.of(StateWriter::writeString, StateReader::readString);
        Codec<Object> before = Codecs.mapOf(Codecs.enumOf(Old.Rank.class), own)
                .map(map -> map, map -> Map.of(Old.Rank.ADMIN, "x", Old.Rank.BANNED, "yy"));
        Codec<Object> after = Codecs.mapOf(Codecs.enumOf(New.Rank.class), own).map(map -> map, map -> Map.of());
        visit(gold(before, Object.class), () -> new Object[1]);

        assertThat(visit(gold(after, Object.class), null))
                .containsExactly(Map.of(New.Rank.ADMIN, "x", New.Rank.BANNED, "yy"));
    }
}
