package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.PLAYER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TogetherTest extends TwoWorkers {
    private Piece alice;
    private Piece chest;

    private void aliceHasTheGem() {
        alice = mesh.await(a.login("alice"));
        alice.gems = 1;
        do {
            chest = a.spawn(CRATE, "chest", WEST);
        } while (Topics.partitionOf(a.mesh.keyOf(chest), 4) == Topics.partitionOf("alice", 4));
        mesh.await(a.mesh.saveAll());
    }

    @Test
    void oneGemRemainsWhereverTheWorkerIsKilled() {
        Set<Integer> outcomes = new HashSet<>();
        boolean acknowledged = false;
        for (int steps = 0; !acknowledged; steps++) {
            start(steps);
            aliceHasTheGem();
            Pending<Saved> trade = a.mesh.together("trade", List.of(alice, chest), tx -> chest.gems = alice.gems--);
            for (int i = 0; i < steps; i++) mesh.step();
            acknowledged = trade.isDone();
            killA();

            int inChests = b.pieces.stream().mapToInt(piece -> piece.gems).sum();
            assertThat(inChests + mesh.await(b.login("alice")).gems)
                    .as("after %d steps", steps)
                    .isEqualTo(1);
            if (acknowledged) assertThat(inChests).isEqualTo(1);
            outcomes.add(inChests);
        }
        assertThat(outcomes).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void itCreatesAndDeletesToo() {
        aliceHasTheGem();
        String chestKey = a.mesh.keyOf(chest);
        Piece bag = Piece.named("bag");
        mesh.await(a.mesh.together("drop", List.of(alice), tx -> {
            tx.spawn(CRATE, bag, WEST).gems = alice.gems--;
            tx.destroy(chest);
        }));

        assertThat(Piece.gemsOf(stored(a, bag))).isEqualTo(1);
        assertThat(mesh.stored(PLAYER)).map(Piece::gemsOf).containsExactly(0);
        assertThat(mesh.stored(chestKey)).isEmpty();
    }

    @Test
    void aMutationThatThrowsLeavesEverythingAsItWas() {
        aliceHasTheGem();
        Piece bag = Piece.named("bag");
        assertThatThrownBy(() -> a.mesh.together("drop", List.of(alice), tx -> {
                    tx.spawn(CRATE, bag, WEST).gems = alice.gems--;
                    a.mesh.saveNow(alice, "half of it");
                }))
                .hasMessageContaining("inside an atomic save");

        assertThat(alice.gems).isEqualTo(1);
        assertThat(a.mesh.holds(bag)).isFalse();
    }

    @Test
    void aMemberThatIsNotHeldStopsItBeforeTheMutation() {
        aliceHasTheGem();
        Piece far = b.spawn(CRATE, "far", EAST);

        assertThatThrownBy(() -> a.mesh.together("trade", List.of(alice, far), tx -> far.gems = alice.gems--))
                .hasMessageContaining("does not hold");
        assertThat(far.gems).isZero();
    }
}
