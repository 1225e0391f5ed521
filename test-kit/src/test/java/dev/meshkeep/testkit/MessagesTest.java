package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.MessageStatus.State.DEAD;
import static dev.meshkeep.testkit.MessageStatus.State.HANDLED;
import static dev.meshkeep.testkit.MessageStatus.State.SCHEDULED;
import static dev.meshkeep.testkit.MessageStatus.State.WAITING;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.checkpoint.request.ConflictException;
import dev.meshkeep.checkpoint.request.NoteSweep;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.worker.EntityKey;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Persist;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Question;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerListener;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessagesTest {
    static final class Purse {
        @Persist
        long gold;

        @Persist
        List<String> log = new ArrayList<>();
    }

    record Pay(long gold, String note) {}

    record Balance() {}

    static final MessageType<Pay> PAY = MessageType.of("pay", Pay.class);
    static final MessageType<Long> COUNT = MessageType.of("count", Long.class);
    static final MessageType<byte[]> BULK = MessageType.of("bulk", byte[].class);
    static final Question<Balance, Long> BALANCE =
            MessageType.of("balance", Balance.class).answeredWith(Long.class);

    static final EntityType<Purse> PLAYER = handling(EntityType.byKey("player", Purse::new))
            .onReturned(PAY, (purse, pay, why) -> {
                purse.gold += pay.gold();
                purse.log.add(why.cause() + " " + why.sender().orElseThrow());
            })
            .build();
    static final EntityType<Purse> BANK = handling(EntityType.onDemand("bank", Purse::new))
            .idleAfter(Duration.ofSeconds(5))
            .on(BULK, (purse, bulk, tx) -> purse.gold++)
            .build();

    private static EntityType.Builder<Purse> handling(EntityType.Builder<Purse> type) {
        return type.annotatedFields()
                .answer(BALANCE, (purse, question, tx) -> purse.gold)
                .on(COUNT, (purse, number, tx) -> {
                    assertThat(number).isEqualTo(purse.gold + 1);
                    purse.gold = number;
                })
                .on(PAY, (purse, pay, tx) -> {
                    purse.gold += pay.gold();
                    purse.log.add(pay.note());
                    if (pay.note().equals("throw")) throw new IllegalStateException("no\0thanks");
                    if (pay.note().equals("refuse")) tx.refuse("no thanks");
                    if (pay.note().equals("last")) tx.destroy(purse);
                });
    }

    private final TestMesh mesh = TestMesh.seeded(1).types(PLAYER, BANK).start();
    private final Worker a = join("a");
    private final Worker b = join("b");
    private final Purse ada = login(a, "ada");
    private final Purse bob = login(b, "bob");

    @AfterEach
    void close() {
        mesh.close();
    }

    private Worker join(String id) {
        mesh.addWorker(id, worker -> new WorkerListener() {});
        return mesh.worker(id);
    }

    private Purse login(Worker worker, String name) {
        Purse purse = mesh.await(worker.claim(PLAYER, "player:" + name, Purse::new));
        mesh.await(worker.flush());
        return purse;
    }

    private void pay(String to, long gold, String note) {
        a.together("pay", List.of(ada), tx -> {
            ada.gold -= gold;
            tx.send(to, PAY, new Pay(gold, note));
        });
    }

    @Test
    void aMessageWaitsForAPlayerWhoIsOfflineAndMovesNobody() {
        mesh.await(b.release(bob));
        pay("player:bob", 5, "first");
        pay("player:bob", 6, "second");
        mesh.runUntilQuiet();
        assertThat(mesh.backend().messagesFor("player:bob"))
                .extracting(MessageStatus::state)
                .containsExactly(WAITING, WAITING);
        assertThat(mesh.stored(PLAYER)).hasSize(2);

        Purse back = login(b, "bob");
        assertThat(mesh.await(a.ask("player:bob", BALANCE, new Balance()))).isEqualTo(11);
        assertThat(back.log).containsExactly("first", "second");
        assertThat(b.holds(back)).isTrue();
        assertThat(mesh.backend().messagesFor("player:bob")).isEmpty();
    }

    @Test
    void whatTakesNoEffectComesBackWithItsCause() {
        pay("player:bob", 1, "throw");
        pay("player:bob", 2, "refuse");
        pay("player:bob", 4, "last");
        pay("player:bob", 8, "too late");
        pay("player:nobody", 16, "lost");
        mesh.runUntilQuiet();

        assertThat(bob.log).containsExactly("last");
        assertThat(ada.gold).isEqualTo(-4);
        assertThat(ada.log)
                .containsExactlyInAnyOrder(
                        "NO_RECIPIENT player:nobody",
                        "FAILED player:bob",
                        "REFUSED player:bob",
                        "NO_RECIPIENT player:bob");
        assertThat(mesh.errors()).hasSize(3);
        assertThat(mesh.backend().deadLetters()).isEmpty();
    }

    @Test
    void aMessageThatCannotGoBackIsADeadLetterUntilItIsRetriedOrDiscarded() {
        a.send("player:cy", PAY, new Pay(3, "early"));
        a.send("player:bob", BULK, new byte[1]);
        Pending<Long> asked = a.ask("player:cy", BALANCE, new Balance());
        mesh.runUntilQuiet();
        assertThatThrownBy(asked::result)
                .isInstanceOfSatisfying(
                        MeshException.class, e -> assertThat(e.kind()).isEqualTo(Kind.RETURNED));
        Map<String, MessageStatus> dead =
                mesh.backend().deadLetters().stream().collect(Collectors.toMap(MessageStatus::type, one -> one));
        assertThat(dead).containsOnlyKeys("pay", "bulk");
        assertThat(requireNonNull(dead.get("bulk")).failure()).startsWith("NO_HANDLER");

        Purse cy = login(b, "cy");
        mesh.backend().retry(requireNonNull(dead.get("pay")));
        mesh.backend().discard(requireNonNull(dead.get("bulk")));
        mesh.runUntilQuiet();
        assertThat(cy.gold).isEqualTo(3);
        assertThat(mesh.backend().deadLetters()).isEmpty();
    }

    @Test
    void aTimerIsNeverEarlyAndComesBackWhenCancelled() {
        Instant due = mesh.now().plus(Duration.ofDays(7));
        List<String> ids = new ArrayList<>();
        mesh.await(a.together("later", List.of(ada), tx -> {
            ids.add(tx.sendAt(due, "player:bob", PAY, new Pay(1, "kept")));
            ids.add(tx.sendAfter(Duration.ofDays(1), "player:bob", PAY, new Pay(2, "cancelled")));
        }));
        a.together("undo", List.of(ada), tx -> tx.cancel(ids.get(1)));
        mesh.restartService();
        mesh.skip(Duration.ofDays(7).minusSeconds(20));
        assertThat(ada.log).containsExactly("CANCELLED player:bob");
        assertThat(mesh.backend().messagesFor("player:bob"))
                .extracting(MessageStatus::state)
                .containsExactly(SCHEDULED);

        mesh.runUntil(() -> !bob.log.isEmpty());
        assertThat(bob.log).containsExactly("kept");
        assertThat(mesh.now()).isBetween(due, due.plusMillis(100));
    }

    @Test
    void onDemandEntitiesSpreadGoIdleAndOutliveTheirWorker() {
        for (int i = 0; i < 20; i++) pay("bank:" + i, 1, "deposit");
        a.ask("bank:typo", BALANCE, new Balance());
        mesh.runUntilQuiet();
        assertThat(IntStream.range(0, 20)
                        .filter(i -> a.find("bank:" + i).isPresent())
                        .count())
                .isBetween(3L, 17L);

        mesh.crash("b");
        for (int i = 0; i < 20; i++)
            assertThat(mesh.await(a.ask("bank:" + i, BALANCE, new Balance()))).isEqualTo(1);
        mesh.runFor(Duration.ofSeconds(8));
        assertThat(a.find("bank:0")).isEmpty();
        assertThat(mesh.stored(BANK)).extracting(SavedEntity::key).hasSize(20);
        assertThat(mesh.await(a.ask("bank:0", BALANCE, new Balance()))).isEqualTo(1);
    }

    @Test
    void aBackendsRepeatChangesNothingForThirtyDays() {
        Backend shop = mesh.backend();
        shop.send("player:bob", PAY, new Pay(9, "order"), "order-1");
        mesh.runUntilQuiet();
        mesh.skip(Duration.ofDays(30));
        assertThat(shop.send("player:bob", PAY, new Pay(9, "order"), "order-1").state())
                .isEqualTo(HANDLED);
        assertThatThrownBy(() -> shop.send("player:bob", PAY, new Pay(10, "order"), "order-1"))
                .isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> shop.send("player:ada", PAY, new Pay(9, "order"), "order-1"))
                .hasMessageContaining("another pay to player:bob");
        assertThat(shop.send("player:cy", PAY, new Pay(1, "order"), "order-2").state())
                .isEqualTo(DEAD);
        assertThat(bob.gold).isEqualTo(9);

        mesh.skip(Duration.ofDays(2));
        assertThat(shop.outcome("order-1")).isEmpty();
        assertThat(shop.messagesFor("player:bob")).isEmpty();
    }

    @Test
    void aKeyIsKnownForAsLongAsItsMessageWaitsAndForAMonthMore() {
        Backend shop = mesh.backend();
        mesh.await(b.release(bob));
        shop.send("player:bob", PAY, new Pay(9, "order"), "order-1");

        skipAndSweep(shop, 90);
        assertThat(shop.outcome("order-1").orElseThrow().state()).isEqualTo(WAITING);
        Purse back = login(b, "bob");
        mesh.runUntilQuiet();
        assertThat(back.gold).isEqualTo(9);

        skipAndSweep(shop, 30);
        assertThat(shop.outcome("order-1").orElseThrow().state()).isEqualTo(HANDLED);
        assertThatThrownBy(() -> shop.send("player:ada", PAY, new Pay(9, "order"), "order-1"))
                .isInstanceOf(ConflictException.class);

        skipAndSweep(shop, 10);
        shop.send("player:ada", PAY, new Pay(9, "order"), "order-1");
        assertThat(shop.outcome("order-1").orElseThrow().to()).isEqualTo("player:ada");
    }

    private void skipAndSweep(Backend shop, int days) {
        mesh.skip(Duration.ofDays(days));
        mesh.runUntilQuiet();
        for (int partition = 0; partition < shop.partitions; partition++)
            shop.runner.run(NoteSweep.onePage(partition, mesh.now().toEpochMilli()));
    }

    @Test
    void aLongMailboxArrivesInOrderAndAFullOneReturnsTheRest() {
        mesh.await(b.release(bob));
        for (long first = 1; first <= Limits.MAX_MAILBOX_MESSAGES; first += 1_000) {
            LongStream numbers = LongStream.range(first, first + 1_000);
            mesh.await(a.together("count", List.of(ada), tx -> numbers.forEach(n -> tx.send("player:bob", COUNT, n))));
        }
        pay("player:bob", 1, "one too many");
        mesh.runUntil(() -> !ada.log.isEmpty());
        assertThat(ada.log).containsExactly("MAILBOX_FULL player:bob");

        Purse back = login(b, "bob");
        mesh.runUntil(() -> back.gold == Limits.MAX_MAILBOX_MESSAGES);
    }

    @Test
    void aBadMessageIsRefusedAtTheCallAndChangesNothing() {
        assertThatThrownBy(() -> a.together("big", List.of(ada), tx -> {
                    ada.gold = 7;
                    tx.send("player:bob", PAY, new Pay(1, "fine"));
                    tx.send("bank:1", BULK, new byte[Limits.MAX_BODY_BYTES - 10]);
                }))
                .hasMessageContaining("over the limit of 65536");
        assertThatThrownBy(() -> a.together(
                        "many",
                        List.of(ada),
                        tx -> LongStream.range(0, 1_025).forEach(n -> tx.send("bank:1", COUNT, n))))
                .hasMessageContaining("at most 1024");
        assertThatThrownBy(() -> a.send("bank:1", MessageType.of("other", Long.class), 1L))
                .hasMessageContaining("messages(...)");
        assertThatThrownBy(() -> a.send("bank:\t", COUNT, 1L)).hasMessageContaining("U+0009");
        assertThatThrownBy(() -> a.together("cancel", List.of(), tx -> tx.cancel("bank:1")))
                .hasMessageContaining("not the id of a timer");
        mesh.runUntilQuiet();
        assertThat(ada.gold + bob.gold).isZero();
    }

    @Test
    void aMessageWithANewFieldWaitsForTheBuildThatHasItAndAnOldOneIsStillRead() {
        record Pay2(long coins, String note, long gems) {}
        MessageType<Pay2> pay2 =
                MessageType.builder("pay", Pay2.class).renamed("gold", "coins").build();
        Function<EntityType.Builder<Purse>, EntityType<Purse>> newer = type -> type.annotatedFields()
                .on(pay2, (purse, pay, tx) -> purse.gold += pay.coins() + 100 * pay.gems())
                .build();
        EntityType<Purse> player2 = newer.apply(EntityType.byKey("player", Purse::new));
        EntityType<Purse> bank2 = newer.apply(EntityType.onDemand("bank", Purse::new));
        pay("bank:1", 1, "old");
        mesh.runUntilQuiet();
        mesh.addWorker("c", worker -> worker.types(player2, bank2), worker -> new WorkerListener() {});
        Worker c = mesh.worker("c");

        c.send("bank:1", pay2, new Pay2(2, "new", 1));
        c.send("player:bob", pay2, new Pay2(2, "new", 1));
        pay("player:bob", 4, "old");
        mesh.runUntilQuiet();
        assertThat(((Purse) c.find("bank:1").orElseThrow()).gold).isEqualTo(103);
        assertThat(bob.gold).isEqualTo(4);

        Purse moved = mesh.await(c.claim(player2, "player:bob", Purse::new));
        pay("player:bob", 8, "old");
        mesh.runUntilQuiet();
        assertThat(moved.gold).isEqualTo(114);
    }

    @Test
    void aMessageThatEndsEveryWorkerIsGivenUp() {
        List<String> victims = new ArrayList<>();
        for (String id : List.of("c", "d", "e", "f", "g", "h")) {
            EntityType<Purse> mine = EntityType.onDemand("mine", Purse::new)
                    .annotatedFields()
                    .on(PAY, (purse, pay, tx) -> {
                        purse.gold += pay.gold();
                        if (!pay.note().equals("fatal")) return;
                        victims.add(id);
                        mesh.pause(id);
                    })
                    .build();
            mesh.addWorker(id, worker -> worker.types(mine), worker -> new WorkerListener() {});
        }
        pay("mine:1", 1, "harmless");
        pay("mine:1", 2, "fatal");
        pay("mine:1", 4, "harmless");
        mesh.runUntil(() -> !ada.log.isEmpty());
        mesh.runUntilQuiet();
        assertThat(ada.log).containsExactly("CRASHED mine:1");
        assertThat(ada.gold).isEqualTo(-5);
        assertThat(victims).hasSizeBetween(3, 5);
    }

    @Test
    void twoWorkersThatContendForTwoKeysBothMakeSteadyProgress() {
        int[] commits = new int[2];
        contend(a, List.of(BANK.key("x"), BANK.key("y")), () -> commits[0]++);
        contend(b, List.of(BANK.key("y"), BANK.key("x")), () -> commits[1]++);
        for (int second = 0; second < 10; second++) {
            Arrays.fill(commits, 0);
            mesh.runFor(Duration.ofSeconds(1));
            assertThat(Math.min(commits[0], commits[1])).isGreaterThanOrEqualTo(2);
        }
        assertThat(mesh.errors()).isEmpty();
    }

    private void contend(Worker worker, List<EntityKey<Purse>> keys, Runnable onCommit) {
        worker.<Purse>claimAll(keys).then(banks -> {
            assertThat(banks)
                    .extracting(worker::keyOf)
                    .containsExactly(keys.get(0).key(), keys.get(1).key());
            worker.together("move", banks, tx -> banks.get(0).gold++).then(saved -> onCommit.run());
            contend(worker, keys, onCommit);
        });
    }

    @Test
    void aClaimOfSeveralKeysFailsForOneWithoutARecordAndKeepsNone() {
        Pending<List<Purse>> both = a.claimAll(List.of(PLAYER.key("ada"), PLAYER.key("nobody")));
        assertThatThrownBy(() -> mesh.await(both)).hasMessageContaining("player:nobody found no record");
        login(b, "ada");
        assertThat(a.holds(ada)).isFalse();
    }

    @Test
    void onlyOneOfTwoWorkersSpawnsAChosenKey() {
        List<Kind> failures = new ArrayList<>();
        for (Worker worker : List.of(a, b)) {
            Purse founder = worker.equals(a) ? ada : bob;
            worker.reserve("bank:red")
                    .then(key -> worker.together("found", List.of(founder), tx -> {
                        founder.gold -= 10;
                        tx.spawn(BANK, key, new Purse(), Place.nowhere()).gold = 10;
                    }))
                    .otherwise(why -> failures.add(why.kind()));
        }
        mesh.runUntilQuiet();
        assertThat(failures).containsExactly(Kind.TAKEN);
        assertThat(ada.gold + bob.gold).isEqualTo(-10);
        assertThat(mesh.await(a.ask("bank:red", BALANCE, new Balance()))).isEqualTo(10);

        ReservedKey late = mesh.await(a.reserve("player:cy"));
        login(b, "cy");
        assertThatThrownBy(
                        () -> a.together("late", List.of(), tx -> tx.spawn(PLAYER, late, new Purse(), Place.nowhere())))
                .hasMessageContaining("used or over");
    }

    @Test
    void aLocalMeshKeepsMessagesAndTimersInItsFolder(@TempDir Path folder) {
        try (LocalMesh local = LocalMesh.builder().inFolder(folder);
                Worker worker = local.worker().id("solo").types(PLAYER, BANK).join(Duration.ofSeconds(10))) {
            await(worker, worker.release(await(worker, worker.claim(PLAYER, "player:ada", Purse::new))));
            local.backend().send("player:ada", PAY, new Pay(1, "order"), "order-1");
            await(
                    worker,
                    worker.together(
                            "later",
                            List.of(),
                            tx -> tx.sendAfter(Duration.ofMillis(300), "player:ada", PAY, new Pay(2, "timer"))));
        }
        try (LocalMesh local = LocalMesh.builder().inFolder(folder);
                Worker worker = local.worker().id("solo").types(PLAYER, BANK).join(Duration.ofSeconds(10))) {
            local.backend().send("player:ada", PAY, new Pay(1, "order"), "order-1");
            Purse back = await(worker, worker.claim(PLAYER, "player:ada", Purse::new));
            pollUntil(worker, () -> back.log.contains("timer"));
            assertThat(back.log).containsExactly("order", "timer");
        }
    }

    private static <T> T await(Worker worker, Pending<T> pending) {
        pollUntil(worker, pending::isDone);
        return pending.result();
    }

    private static void pollUntil(Worker worker, BooleanSupplier condition) {
        long endNanos = System.nanoTime() + 20_000_000_000L;
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - endNanos).isNegative();
            worker.poll(Duration.ofMillis(1));
            LockSupport.parkNanos(1_000_000);
        }
    }
}
