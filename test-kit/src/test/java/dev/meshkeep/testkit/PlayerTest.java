package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.PLAYER;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.Departure;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.SavedEntity;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlayerTest extends TwoWorkers {
    @Test
    void aPlayerWhoLogsInElsewhereLeavesForThatWorker() {
        mesh.await(a.login("ada"));
        mesh.await(b.login("ada"));
        assertThat(a.lastDeparture.kind()).isEqualTo(Departure.Kind.WANTED_ELSEWHERE);
        assertThat(a.lastDeparture.newHolder().orElseThrow().workerId()).isEqualTo("b");
    }

    @Test
    void aPlayerReturnsOnlyWhenClaimed() {
        Piece alice = mesh.await(a.mesh.claim(PLAYER, "alice", () -> Piece.named("alice"), WEST));
        alice.gems = 3;
        mesh.await(a.mesh.saveNow(alice, ""));
        killA();
        assertThat(b.pieces).isEmpty();

        assertThat(mesh.await(b.login("alice")).gems).isEqualTo(3);
    }

    @Test
    void aSwitchWhileTheStoreIsPausedWaitsAndGetsTheNewestInventory() {
        Piece alice = mesh.await(a.login("alice"));
        mesh.pauseStore();
        alice.gems = 8;
        Pending<Piece> login = b.login("alice");
        mesh.runFor(ofSeconds(20));
        assertThat(login.isDone()).isFalse();
        mesh.resumeService();

        assertThat(mesh.await(login).gems).isEqualTo(8);
        assertThat(a.heard).contains("left WANTED_ELSEWHERE alice");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoLoginsAtOnceLeaveOnePawnWhoseSavesAreAccepted(boolean hasRecord) {
        if (hasRecord) mesh.await(a.mesh.release(mesh.await(a.login("alice"))));
        List<Pending<Piece>> logins = List.of(a.login("alice"), b.login("alice"));
        logins.forEach(mesh::await);
        mesh.runUntilQuiet();

        assertThat(a.pieces.size() + b.pieces.size()).isEqualTo(1);
        assertThat(Stream.concat(a.heard.stream(), b.heard.stream())).containsOnlyOnce("CREATED alice");
        Game winner = a.pieces.isEmpty() ? b : a;
        winner.the("alice").gems = 5;
        mesh.await(winner.mesh.saveNow(winner.the("alice"), ""));
        assertThat(mesh.stored(PLAYER)).map(Piece::gemsOf).containsExactly(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSpawnedPawnTakesTheRecordAndItsKey(boolean keepPose) {
        Piece alice = mesh.await(a.login("alice"));
        alice.gems = 3;
        alice.pose = Pose.at(1, 0, 0);
        mesh.await(a.mesh.release(alice));
        Piece pawn = b.spawn(PLAYER, "pawn", EAST);
        pawn.pose = Pose.at(9, 0, 0);

        assertThat(mesh.await(b.mesh.claimOnto(PLAYER, "alice", pawn, keepPose)))
                .isSameAs(pawn);
        assertThat(pawn.gems).isEqualTo(3);
        assertThat(pawn.pose).isEqualTo(Pose.at(keepPose ? 9 : 1, 0, 0));
        mesh.runUntilQuiet();
        assertThat(mesh.stored(PLAYER)).map(SavedEntity::key).containsExactly("alice");
    }

    @Test
    void aClaimEndsWithItsPawn() {
        Piece pawn = a.spawn(PLAYER, "pawn", WEST);
        Pending<Piece> claim = a.mesh.claimOnto(PLAYER, "alice", pawn, true);
        a.mesh.destroy(pawn);

        assertFails(claim, MeshException.Kind.CANCELLED);
        assertThat(mesh.await(b.login("alice")).name).isEqualTo("alice");
    }

    @Test
    void aClaimThatTimedOutOrWasCancelledBlocksNobody() {
        mesh.pauseStore();
        Pending<Piece> cancelled = a.login("bob");
        cancelled.cancel();
        assertFails(cancelled, MeshException.Kind.CANCELLED);
        assertFails(a.login("alice").timeout(ofSeconds(1)), MeshException.Kind.TIMED_OUT);
        mesh.resumeService();

        mesh.await(b.login("alice"));
        mesh.await(b.login("bob"));
        assertThat(a.pieces).isEmpty();
        assertThat(b.heard).containsExactly("CREATED alice", "CREATED bob");
    }

    @Test
    void aGatewayLearnsWhoHoldsAKeyAndWhere() {
        Game c = mesh.addWorker("c", worker -> worker.types(PLAYER).advertise("10.0.0.3:7777"), Game::new);
        Piece alice = mesh.await(c.login("alice"));
        alice.gems = 2;
        mesh.await(c.mesh.saveNow(alice, ""));

        assertThat(mesh.await(a.mesh.locate("alice"))).contains(new Holder("c", "10.0.0.3:7777"));
        assertThat(mesh.await(a.mesh.peek("alice"))).map(Piece::gemsOf).contains(2);
        mesh.await(c.mesh.release(alice));
        assertThat(mesh.await(a.mesh.locate("alice"))).isEmpty();
    }
}
