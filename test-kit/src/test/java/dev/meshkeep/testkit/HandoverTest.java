package dev.meshkeep.testkit;

import static dev.meshkeep.testkit.Piece.CRATE;
import static dev.meshkeep.testkit.Piece.SPARK;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.worker.Cohesion;
import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.Hold;
import dev.meshkeep.worker.Holder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverTest extends TwoWorkers {
    private static final List<String> FIVE = List.of("1", "2", "3", "4", "5");

    @Test
    void anEntityArrivesWithItsUnsavedAndHandoverOnlyState() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        crate.gems = 2;
        crate.spell = "fireball";
        a.mesh.move(crate, EAST);
        mesh.runUntil(() -> !b.pieces.isEmpty());

        assertThat(b.the("x").gems).isEqualTo(2);
        assertThat(b.the("x").spell).isEqualTo("fireball");
        assertThat(a.lastDeparture.newHolder()).map(Holder::workerId).contains("b");
    }

    @Test
    void aGroupArrivesInOneFrameWithItsTransientMembers() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        Piece other = a.spawn(CRATE, "y", WEST);
        Cohesion group = a.mesh.keepTogether(crate, other, a.spawn(SPARK, "spark", WEST));
        a.mesh.move(crate, EAST);
        mesh.runUntil(() -> !b.pieces.isEmpty());

        assertThat(b.names()).containsExactlyInAnyOrder("x", "y", "spark");
        assertThat(b.mesh.groupOf(b.the("spark"))).isEqualTo(group.group());
        assertThat(b.mesh.areTogether(b.the("x"), b.the("y"))).isTrue();
        assertThat(b.mesh.areTogether(b.the("y"), b.spawn(CRATE, "stranger", EAST)))
                .isFalse();
        assertThat(mesh.stored(SPARK)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void everyMemberOfAGroupIsAliveOnceWhereverSourceOrTargetDies(String victim) {
        boolean arrived = false;
        for (int steps = 0; !arrived; steps++) {
            start(steps);
            a.mesh.keepTogether(
                    FIVE.stream().map(name -> a.spawn(CRATE, name, WEST)).toArray());
            mesh.await(a.mesh.flush());
            a.mesh.move(a.the("1"), EAST);
            for (int i = 0; i < steps; i++) mesh.step();
            arrived = !b.pieces.isEmpty();
            mesh.crash(victim);
            mesh.runUntilQuiet();

            assertThat((victim.equals("a") ? b : a).names())
                    .as("after %d steps", steps)
                    .containsExactlyInAnyOrderElementsOf(FIVE);
        }
    }

    @Test
    void aGroupWithMembersElsewhereStillLeavesAndIsCounted() {
        a.mesh.hold(west, ofSeconds(30), "");
        b.mesh.hold(b.mesh.container("east").orElseThrow(), ofSeconds(30), "");
        Piece here = a.spawn(CRATE, "here", WEST);
        a.mesh.joinGroup(here, 7);
        b.mesh.joinGroup(b.spawn(CRATE, "there", EAST), 7);
        mesh.runFor(ofSeconds(4));
        a.mesh.move(here, EAST);
        mesh.runUntilQuiet();

        assertThat(b.names()).containsExactly("there", "here");
        assertThat(a.mesh.stats().splitGroups()).isEqualTo(1);
    }

    @Test
    void aPlannedMoveHandsEverythingOverWithoutLoss() {
        a.spawn(CRATE, "x", WEST).gems = 3;
        a.spawn(SPARK, "spark", WEST);
        mesh.assign("west", "b");

        assertThat(b.heard)
                .containsExactlyInAnyOrder("HANDED_OVER x", "HANDED_OVER spark", "ready west")
                .endsWith("ready west");
        assertThat(b.the("x").gems).isEqualTo(3);
    }

    @Test
    void aDrainMovesEverythingAndThenStopsTheWorker() {
        a.spawn(CRATE, "x", WEST).gems = 3;
        a.mesh.requestDrain();
        mesh.runUntil(() -> !a.mesh.isRunning());
        mesh.runUntilQuiet();

        assertThat(b.heard).contains("HANDED_OVER x");
        assertThat(b.the("x").gems).isEqualTo(3);
    }

    @Test
    void noHandoverStartsWhileTheStoreIsFarBehind() {
        Piece crate = a.spawn(CRATE, "x", WEST);
        mesh.pauseStore();
        mesh.runFor(ofSeconds(3));
        a.mesh.move(crate, EAST);
        mesh.runFor(ofSeconds(20));
        assertThat(a.mesh.holds(crate)).isTrue();

        mesh.resumeService();
        mesh.runUntilQuiet();
        assertThat(b.names()).containsExactly("x");
    }

    @Test
    void aPortalBringsItsContainersTogetherOnceAHoldHasEnded() {
        Container east = b.mesh.container("east").orElseThrow();
        Hold hold = a.mesh.hold(west, Duration.ofHours(1), "boss");
        b.mesh.hold(east, Hold.MAX, "cutscene");
        assertThat(hold.remaining()).isEqualTo(Hold.MAX);
        mesh.runFor(ofSeconds(1));
        mesh.unpin("west");
        mesh.unpin("east");
        a.mesh.linkPortal("gate", List.of("west", "east"));
        mesh.runFor(ofSeconds(110));
        assertThat(mesh.ownerOf("west")).isNotEqualTo(mesh.ownerOf("east"));

        mesh.runFor(ofSeconds(20));
        assertThat(mesh.ownerOf("west")).isEqualTo(mesh.ownerOf("east"));
    }
}
