package recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.testkit.TestMesh;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs each recipe once for every step of it and every process, which is killed at that step. */
class RecipesTest {
    private static final String ADA = "player:ada";
    private static final String BOB = "player:bob";
    private static final Pattern BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    /** Ada is on the worker a and has a sword, and Bob is on b and has a shield. */
    private static final class Stage implements AutoCloseable {
        final TestMesh mesh = TestMesh.seeded(7)
                .types(Player.TYPE, Auction.LOT, GuildBank.TYPE)
                .start();
        final Worker a = join("a");
        final Worker b = join("b");
        Player ada = logIn(a, ADA, "sword");
        Player bob = logIn(b, BOB, "shield");

        Worker join(String id) {
            mesh.addWorker(id, worker -> new WorkerListener() {});
            return mesh.worker(id);
        }

        Player logIn(Worker worker, String key, String item) {
            Player player = mesh.await(worker.claim(Player.TYPE, key, Player::new));
            player.bag.add(item);
            mesh.await(worker.saveNow(player, ""));
            return player;
        }

        /** Both log in to a new worker, which handles whatever is left. */
        Worker recover() {
            Worker next = join("c");
            ada = mesh.await(next.claim(Player.TYPE, ADA, Player::new));
            bob = mesh.await(next.claim(Player.TYPE, BOB, Player::new));
            mesh.runUntilQuiet();
            return next;
        }

        @Override
        public void close() {
            mesh.close();
        }
    }

    /** @param outcome checks the end, and names it */
    private static Set<String> withACrashAtEveryStep(
            Consumer<Stage> begin, Predicate<Stage> isOver, BiFunction<Stage, Worker, String> outcome) {
        Set<String> outcomes = new TreeSet<>();
        boolean wasOver = false;
        for (int steps = 0; !wasOver; steps++) {
            assertThat(steps).as("the steps of a recipe").isLessThan(300);
            for (String victim : List.of("a", "b", "service")) {
                try (Stage stage = new Stage()) {
                    begin.accept(stage);
                    for (int step = 0; step < steps; step++) stage.mesh.step();
                    wasOver = isOver.test(stage);
                    if (victim.equals("service")) stage.mesh.restartService();
                    else stage.mesh.crash(victim);
                    outcomes.add(outcome.apply(stage, stage.recover()));
                    assertThat(stage.mesh.backend().deadLetters()).isEmpty();
                    assertThat(stage.mesh.errors()).isEmpty();
                }
            }
        }
        return outcomes;
    }

    private static String belongings(Stage stage, Worker unused) {
        return "%s %d, %s %d".formatted(stage.ada.bag, stage.ada.gold, stage.bob.bag, stage.bob.gold);
    }

    private static boolean isSaved(Stage stage) {
        return Stream.of(stage.a, stage.b)
                .allMatch(worker -> worker.health().verdictLag().isZero());
    }

    @Test
    void mailArrivesOnceOrWasNeverSent() {
        assertThat(withACrashAtEveryStep(
                        stage -> Mail.send(stage.a, stage.ada, BOB, "sword", "enjoy"),
                        stage -> stage.bob.bag.contains("sword") && isSaved(stage),
                        RecipesTest::belongings))
                .containsExactlyInAnyOrder("[sword] 100, [shield] 100", "[] 100, [shield, sword] 100");
    }

    @Test
    void twoSalesThatCrossAreEachWholeOrUndone() {
        assertThat(withACrashAtEveryStep(
                        stage -> {
                            Trade.sell(stage.a, stage.ada, BOB, "sword", 30);
                            Trade.sell(stage.b, stage.bob, ADA, "shield", 500);
                        },
                        stage -> stage.ada.gold == 130 && stage.bob.bag.size() == 2 && isSaved(stage),
                        (stage, next) -> {
                            Collections.sort(stage.bob.bag);
                            return belongings(stage, next);
                        }))
                .containsExactlyInAnyOrder("[sword] 100, [shield] 100", "[] 130, [shield, sword] 70");
    }

    @Test
    void aPurchaseThatIsDeliveredAgainCountsOnce() {
        Consumer<Stage> deliver =
                stage -> Shop.deliver(stage.mesh.backend(), "order-4411", BOB, new Shop.Purchase("potion", 2));
        assertThat(withACrashAtEveryStep(
                        deliver, stage -> stage.bob.bag.size() > 1 && isSaved(stage), (stage, next) -> {
                            deliver.accept(stage);
                            stage.mesh.runUntilQuiet();
                            return belongings(stage, next);
                        }))
                .containsExactly("[sword] 100, [shield, potion, potion] 100");
    }

    @Test
    void anAuctionEndsWithItsHighestBidOrReturnsEverything() {
        assertThat(withACrashAtEveryStep(
                        stage -> {
                            Instant end = stage.mesh.now().plusMillis(150);
                            stage.a
                                    .together("open", List.of(stage.ada), tx -> {
                                        tx.send(
                                                "lot:1",
                                                Auction.OPEN,
                                                new Auction.Opening(stage.ada.take("sword"), end));
                                        tx.send("lot:1", Auction.BID, stage.ada.pay(10));
                                    })
                                    .then(opened -> stage.b.together(
                                            "bid",
                                            List.of(stage.bob),
                                            tx -> tx.send("lot:1", Auction.BID, stage.bob.pay(40))));
                        },
                        stage -> stage.ada.gold == 140 && stage.bob.bag.size() == 2 && isSaved(stage),
                        RecipesTest::belongings))
                .containsExactlyInAnyOrder("[sword] 100, [shield] 100", "[] 140, [shield, sword] 60");
    }

    @Test
    void aGuildsBankNeverPaysOutMoreThanItGot() {
        assertThat(withACrashAtEveryStep(
                        stage -> stage.a
                                .together(
                                        "deposit",
                                        List.of(stage.ada),
                                        tx -> tx.send("guild:7", GuildBank.DEPOSIT, stage.ada.pay(50)))
                                .then(deposited -> stage.b.together("withdraw", List.of(stage.bob), tx -> {
                                    tx.send("guild:7", GuildBank.WITHDRAW, 30L);
                                    tx.send("guild:7", GuildBank.WITHDRAW, 30L);
                                })),
                        stage -> stage.bob.gold == 130 && isSaved(stage),
                        (stage, next) -> "%d %d %d"
                                .formatted(
                                        stage.ada.gold,
                                        stage.mesh.await(
                                                next.ask("guild:7", GuildBank.BALANCE, new GuildBank.Balance())),
                                        stage.bob.gold)))
                .containsExactlyInAnyOrder("100 0 100", "50 50 100", "50 20 130");
    }

    @Test
    void thePageShowsExactlyTheCodeThatIsRunHere() throws IOException {
        List<String> compiled = new ArrayList<>();
        for (String name : List.of("Player", "Mail", "Trade", "Shop", "Auction", "GuildBank")) {
            String source = Files.readString(Path.of("src/test/java/recipes", name + ".java"));
            compiled.add(source.substring(source.indexOf("class " + name)));
        }
        assertThat(BLOCK.matcher(Files.readString(Path.of("../docs/recipes.md")))
                        .results()
                        .map(block -> block.group(1)))
                .containsExactlyElementsOf(compiled);
    }
}
