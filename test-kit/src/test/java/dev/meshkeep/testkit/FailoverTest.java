package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.PLAYER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.Saved;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailoverTest extends TwoWorkers {
    private List<Piece> threeDirtyCrates() {
        List<Piece> crates =
                Stream.of("x", "y", "z").map(name -> a.spawn(CRATE, name, WEST)).toList();
        mesh.await(a.mesh.flush());
        crates.forEach(crate -> crate.gems = 7);
        crates.forEach(a.mesh::dirty);
        return crates;
    }

    @Test
    void aWorkerThatWasPausedPastTheTimeoutWritesNothingAndJoinsAgainEmpty() {
        List<Piece> crates = threeDirtyCrates();
        mesh.pause("a");
        Pending<Saved> lateSave = a.mesh.saveNow(crates.get(0), "late");
        Pending<Saved> lateDelete = a.mesh.destroy(crates.get(1));
        mesh.runUntilQuiet();
        mesh.unpin("west");
        mesh.assign("west", "b");
        mesh.resume("a");
        assertFails(lateSave, MeshException.Kind.INTERRUPTED);
        assertFails(lateDelete, MeshException.Kind.INTERRUPTED);
        mesh.runUntilQuiet();

        assertThat(a.heard).containsSubsequence("left DECLARED_DEAD x", "left DECLARED_DEAD z", "dead");
        assertThat(a.mesh.health().isMember()).isTrue();
        assertThat(a.pieces).isEmpty();
        assertThat(b.names()).containsExactlyInAnyOrder("x", "y", "z");
        assertThat(mesh.stored(CRATE)).map(Piece::gemsOf).containsExactly(0, 0, 0);
    }

    @Test
    void aShorterPauseLosesNothing() {
        threeDirtyCrates();
        mesh.pause("a");
        mesh.runFor(ofSeconds(2));
        mesh.resume("a");
        mesh.runUntilQuiet();

        assertThat(a.heard).doesNotContain("dead");
        assertThat(mesh.stored(CRATE)).map(Piece::gemsOf).containsExactly(7, 7, 7);
    }

    @Test
    void aBurstOfChangesSurvivesACrashAQuarterSecondLater() {
        IntStream.range(0, 200).forEach(i -> a.spawn(CRATE, "c" + i, WEST));
        mesh.await(a.mesh.flush());
        a.pieces.forEach(crate -> crate.gems = 1);
        a.pieces.forEach(a.mesh::dirty);
        mesh.runFor(ofMillis(250));
        killA();

        assertThat(b.pieces).hasSize(200).allMatch(crate -> crate.gems == 1);
    }

    @Test
    void aRestartUnderTheSameIdLocksNoPlayerOutAndEndsTheOldLife() {
        Piece alice = mesh.await(a.login("alice"));
        alice.gems = 3;
        mesh.await(a.mesh.saveNow(alice, ""));
        Duration before = mesh.elapsed();
        Game reborn = mesh.addWorker("a", Game::new);
        alice.gems = 99;
        Piece again = mesh.await(reborn.login("alice"));

        assertThat(mesh.elapsed().minus(before)).isLessThan(ofSeconds(1));
        assertThat(again.gems).isEqualTo(3);
        mesh.runUntilQuiet();
        assertThat(a.mesh.isRunning()).as("the replaced process").isFalse();
        assertThat(Piece.gemsOf(stored(reborn, again))).isEqualTo(3);
    }

    @Test
    void aWorkerKnowsThatItIsCutOffAndHowOldItsUnsavedChangesAre() {
        mesh.cutOff("a");
        a.spawn(CRATE, "x", WEST);
        mesh.runFor(ofSeconds(4));

        assertThat(a.mesh.health().isCutOff()).isTrue();
        assertThat(a.mesh.health().oldestUnsaved()).isGreaterThan(ofSeconds(3));
    }

    @Test
    void aBrokerOutageKillsNobodyAndLosesNothing() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        mesh.stopBroker();
        crate.gems = 5;
        Pending<Saved> saved = a.mesh.saveNow(crate, "");
        mesh.runFor(ofSeconds(30));
        assertThat(saved.isDone()).isFalse();
        mesh.resumeService();
        mesh.await(saved);
        mesh.runUntilQuiet();

        assertThat(a.heard).doesNotContain("dead");
        assertThat(b.heard).doesNotContain("dead");
        assertThat(Piece.gemsOf(stored(a, crate))).isEqualTo(5);
    }

    @Test
    void aFullBacklogRefusesAtTheCallAndDrainsAfterTheOutage() {
        Game small = mesh.addWorker("a", worker -> worker.types(CRATE).maxBacklogBytes(64 << 10), Game::new);
        mesh.assign("west", "a");
        mesh.stopBroker();
        assertThatThrownBy(() -> IntStream.range(0, 1_000).forEach(i -> small.spawn(CRATE, "c" + i, WEST)))
                .isInstanceOf(MeshException.class)
                .hasMessageContaining("hasRoom");
        assertThat(small.mesh.health().backlogBytes()).isLessThan(65 << 10);
        mesh.resumeService();
        mesh.runUntilQuiet();

        assertThat(small.mesh.health().hasRoom()).isTrue();
        assertThat(mesh.stored(CRATE)).isNotEmpty().hasSameSizeAs(small.pieces);
    }

    @Test
    void manyEntitiesThatAreWantedAtOnceLeaveAsFastAsTheBacklogDrains() {
        int limit = 64 << 10;
        Game small = mesh.addWorker("a", worker -> worker.types(PLAYER).maxBacklogBytes(limit), Game::new);
        List<String> keys = IntStream.range(0, 60).mapToObj(i -> "p" + i).toList();
        keys.forEach(key -> mesh.await(small.login(key)));
        mesh.runUntilQuiet();
        small.pieces.forEach(player -> player.bulk = new byte[10_000]);
        LongAccumulator peak = new LongAccumulator(Math::max, 0);
        mesh.everyFrame("a", () -> peak.accumulate(small.mesh.health().backlogBytes()));

        mesh.pause("a");
        List<Pending<Piece>> logins = keys.stream().map(b::login).toList();
        mesh.runFor(ofMillis(500));
        mesh.stopBroker();
        mesh.resume("a");
        mesh.runFor(ofMillis(500));
        mesh.resumeService();

        assertThat(logins).allMatch(login -> mesh.await(login).bulk.length == 10_000);
        assertThat(peak.get()).isBetween((long) limit, 2L * limit);
    }

    @Test
    void sixHundredContainersAreEachReadyOnce() {
        String[] ids = IntStream.range(0, 600).mapToObj(i -> "c" + i).toArray(String[]::new);
        try (TestMesh large = Game.start(2, ids)) {
            Game first = large.addWorker("a", Game::new);
            large.runUntilQuiet();
            IntStream.range(0, 300).forEach(i -> first.spawn(CRATE, "crate" + i, Place.in("c" + 2 * i)));
            large.await(first.mesh.flush());
            large.crash("a");
            Game second = large.addWorker("a", Game::new);
            large.runUntilQuiet();

            assertThat(second.pieces).hasSize(300);
            assertThat(second.heard)
                    .filteredOn(line -> line.startsWith("ready"))
                    .hasSize(600)
                    .doesNotHaveDuplicates();
            assertThat(second.mesh.container("c0").orElseThrow().hasRecords()).isTrue();
            assertThat(second.mesh.container("c1").orElseThrow().hasRecords()).isFalse();
        }
    }

    @Test
    void anAnswerForALeaseThatWasLostMeanwhileSpawnsNothing() {
        a.spawn(CRATE, "x", WEST);
        mesh.await(a.mesh.flush());
        Game c = mesh.addWorker("c", Game::new);
        mesh.assign("east", "c");
        mesh.crash("a");
        mesh.runUntil(() -> !mesh.ownerOf("west").orElse("a").equals("a"));
        String heir = mesh.ownerOf("west").orElseThrow();
        Game first = heir.equals("b") ? b : c;
        Game second = heir.equals("b") ? c : b;
        mesh.pauseStore();
        mesh.runUntil(() -> first.mesh.container("west").isPresent());
        mesh.pin("west", second.mesh.id());
        mesh.runUntil(() -> first.mesh.container("west").isEmpty());
        mesh.resumeService();
        mesh.runUntilQuiet();

        assertThat(first.heard).doesNotContain("RESTORED x", "ready west");
        assertThat(second.names()).containsExactly("x");
    }

    @Test
    void aShutdownSavesEveryChangeAndNamesWhatItCouldNot() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        crate.gems = 4;
        assertThat(a.mesh.shutdown(ofSeconds(1))).isEmpty();
        mesh.runUntilQuiet();
        assertThat(b.the("x").gems).isEqualTo(4);

        String key = b.mesh.keyOf(b.the("x"));
        b.the("x").gems = 5;
        mesh.pauseService();
        assertThat(b.mesh.shutdown(ofSeconds(1))).containsExactly(key);
    }

    @Test
    void aRestartOfTheServiceChangesNothingForWorkers() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        mesh.restartService();
        mesh.await(a.mesh.saveNow(crate, ""));
        mesh.runUntilQuiet();

        assertThat(a.heard).isEmpty();
        assertThat(mesh.ownerOf("west")).contains("a");
    }
}
