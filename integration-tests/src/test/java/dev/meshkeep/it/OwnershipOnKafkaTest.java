package dev.meshkeep.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.client.StoreClient;
import dev.meshkeep.it.Games.Game;
import dev.meshkeep.junit.RealMesh;
import dev.meshkeep.lab.drill.ledger.Copy;
import dev.meshkeep.lab.drill.load.Piece;
import dev.meshkeep.space.Area;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.WorkerBuilder;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OwnershipOnKafkaTest {
    private static final Area YARD = Area.instance("yard", "main", new Vec3(64, 64, 64));

    @RegisterExtension
    final RealMesh mesh = Infrastructure.mesh();

    private final Games games = new Games();

    @AfterEach
    void close() {
        games.close();
    }

    @Test
    void aWorkerThatHangsPastTheTimeoutHasItsLateWritesRefusedAndJoinsAgain() {
        Game slow = games.join(worker("slow").stallTimeout(Duration.ofSeconds(1)));
        slow.mesh.request(List.of(YARD));
        games.until("the lease", () -> slow.readyContainer().isPresent());
        List<Piece> crates = LongStream.range(0, 3)
                .mapToObj(item -> slow.spawn(item, YARD.id()))
                .toList();
        games.result(slow.mesh.flush());
        Game other = games.join(worker("other"));
        other.mesh.request(List.of(YARD));

        for (Piece crate : crates) {
            crate.stamp = 1;
            slow.mesh.dirty(crate);
        }
        slow.frozen = true;
        games.until("the crates to come back", () -> other.pieces.size() == 3);
        Pending<Saved> lateSave = slow.mesh.saveNow(crates.get(0), "late");
        Pending<Saved> lateDelete = slow.mesh.destroy(crates.get(1));
        slow.frozen = false;

        for (Pending<Saved> late : List.of(lateSave, lateDelete)) {
            assertThatThrownBy(() -> games.result(late))
                    .isInstanceOfSatisfying(
                            MeshException.class, e -> assertThat(e.kind()).isEqualTo(MeshException.Kind.INTERRUPTED));
        }
        games.until(
                "a new life",
                () -> slow.deaths == 1
                        && slow.mesh.health().isMember()
                        && games.alive().size() == 3);
        assertThat(games.alive())
                .doesNotContainAnyElementsOf(crates)
                .extracting(crate -> crate.item)
                .containsExactlyInAnyOrder(0L, 1L, 2L);
        assertThat(stored()).extracting(Copy::stamp).containsExactly(0L, 0L, 0L);
    }

    @Test
    void aRestartUnderTheSameIdLocksNoPlayerOutAndEndsTheOldLife() {
        // With this timeout, only the new process itself can have ended the old one.
        mesh.close();
        mesh.with("worker-timeout", "1h").start();
        Game old = games.join(worker("w1"));
        Piece before = games.result(old.mesh.claim(Games.PLAYER, "alice", () -> Piece.carrying(7)));
        before.stamp = 1;
        games.result(old.mesh.saveNow(before, "progress"));
        old.frozen = true;

        Game restarted = games.join(worker("w1"));
        Piece after = games.result(restarted.mesh.claim(Games.PLAYER, "alice", () -> Piece.carrying(-1)));
        before.stamp = 2;
        Pending<Saved> late = old.mesh.saveNow(before, "late");
        old.frozen = false;

        assertThat(List.of(after.item, after.stamp)).containsExactly(7L, 1L);
        assertThatThrownBy(() -> games.result(late)).isInstanceOf(MeshException.class);
        games.until("the old process to give up", () -> !old.mesh.isRunning());
        assertThat(games.result(restarted.mesh.peek("alice")).orElseThrow().get("stamp", Codecs.LONG))
                .contains(1L);
        assertThat(restarted.deaths).isZero();
    }

    private WorkerBuilder worker(String id) {
        return Worker.builder(mesh.config()).id(id);
    }

    private List<Copy> stored() {
        return Piece.storedIn(StoreClient.of(mesh.url(), mesh.adminToken()));
    }
}
