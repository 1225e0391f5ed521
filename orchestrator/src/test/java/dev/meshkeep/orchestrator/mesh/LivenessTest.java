package dev.meshkeep.orchestrator.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.Recovery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LivenessTest {
    private final VirtualMesh mesh = VirtualMesh.settled(12, "w1", "w2", "w3");
    private final Puppet w1 = mesh.puppet("w1");
    private final Puppet w2 = mesh.puppet("w2");
    private final Puppet w3 = mesh.puppet("w3");

    @Test
    void aSilentWorkerIsFencedAtTheTimeoutAndOnlyThenLosesItsContainers() {
        List<String> had = mesh.ownedBy(w1);
        w1.silent = true;
        mesh.storeUp = false;
        assertThat(mesh.runUntil(() -> mesh.state(w1) == MemberState.DYING)).isEqualTo(3_000);
        mesh.run(20_000);
        assertThat(mesh.ownedBy(w1)).isEqualTo(had).hasSize(4);
        assertThat(mesh.view().containers())
                .filteredOn(row -> row.state().equals("recovering"))
                .hasSize(4);

        mesh.storeUp = true;
        mesh.run(VirtualMesh.STEP_MS);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.DEAD);
        assertThat(mesh.ownedBy(w2).size() + mesh.ownedBy(w3).size()).isEqualTo(12);
    }

    @Test
    void aRecoveryIsTimedUntilTheLastContainerIsReady() {
        VirtualMesh mesh = VirtualMesh.settled(6, "w1", "w2");
        String slow = mesh.ownedBy(mesh.puppet("w1")).get(0);
        mesh.puppet("w2").restoring = List.of(slow);
        mesh.puppet("w1").silent = true;
        mesh.runUntil(() -> mesh.state(mesh.puppet("w1")) == MemberState.DYING);
        mesh.run(2_000);
        assertThat(mesh.view().containerStates()).isEqualTo(Map.of("active", 5, "restoring", 1));
        assertThat(mesh.view().totals()).isEqualTo(new MeshView.TotalsCard(3, 1, 1, 0, 0, 0));

        mesh.puppet("w2").restoring = List.of();
        mesh.run(1_000);
        Recovery recovery = mesh.body(Keys.RECOVERY, Recovery.class);
        assertThat(recovery.getContainers()).isEqualTo(3);
        assertThat(recovery.getSeconds())
                .isBetween(2.0, 2.25)
                .isEqualTo(mesh.view().totals().lastRecoverySeconds());
    }

    @Test
    void aShorterPauseCostsNothing() {
        long epoch = mesh.highestEpoch();
        w1.silent = true;
        mesh.run(2_500);
        w1.silent = false;
        mesh.run(10_000);
        assertThat(mesh.done).isEmpty();
        assertThat(mesh.highestEpoch()).isEqualTo(epoch);
    }

    @Test
    void aBrokerThatIsAwayForThirtySecondsKillsNobody() {
        long epoch = mesh.highestEpoch();
        mesh.brokerUp = false;
        mesh.run(30_000);
        w1.silent = true;
        mesh.brokerUp = true;
        mesh.run(8_500);
        w1.silent = false;
        mesh.run(10_000);
        assertThat(mesh.done).isEmpty();
        assertThat(mesh.highestEpoch()).isEqualTo(epoch);
    }

    @Test
    void aWorkerThatDiedDuringAnOutageIsFoundAfterIt() {
        mesh.brokerUp = false;
        w1.silent = true;
        mesh.run(30_000);
        mesh.brokerUp = true;
        assertThat(mesh.runUntil(() -> mesh.state(w1) == MemberState.DEAD)).isBetween(9_000L, 9_500L);
    }

    @Test
    void theOrchestratorsOwnPauseKillsNobody() {
        mesh.nowMs += 60_000;
        w1.silent = true;
        mesh.run(2_000);
        w1.silent = false;
        mesh.run(5_000);
        assertThat(mesh.done).isEmpty();
    }

    @Test
    void aStandbyTakesTheLeadKnowingWhoHasBeenSilent() {
        mesh.standBy(VirtualMesh.row(12));
        mesh.run(1_000);
        w1.silent = true;
        mesh.run(4_000);
        w2.silent = true;
        mesh.run(1_000);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.ACTIVE);

        mesh.orchestrator.lead(++mesh.term);
        mesh.run(2 * VirtualMesh.STEP_MS);

        assertThat(mesh.state(w1)).isEqualTo(MemberState.DEAD);
        assertThat(mesh.state(w2)).isEqualTo(MemberState.ACTIVE);
    }

    @Test
    void aStandbyExcusesAnOutageAsALeaderDoes() {
        mesh.standBy(VirtualMesh.row(12));
        mesh.puppets.forEach(puppet -> puppet.silent = true);
        mesh.run(30_000);
        w1.silent = false;
        mesh.run(500);

        mesh.orchestrator.lead(++mesh.term);
        mesh.run(2_000);

        assertThat(mesh.done).isEmpty();
    }

    @Test
    void aPartitionThatCannotBeReadProtectsOnlyItsOwnWorkers() {
        mesh.partitions.put("w1", 1);
        mesh.run(500);
        mesh.deaf.add(1);
        w2.silent = true;
        mesh.run(20_000);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.ACTIVE);
        assertThat(mesh.state(w2)).isEqualTo(MemberState.DEAD);
    }

    @Test
    void itWaitsLongerWhenMostWorkersFallSilentAtOnce() {
        w1.silent = true;
        w2.silent = true;
        assertThat(mesh.runUntil(() -> !mesh.done.isEmpty())).isBetween(9_000L, 9_100L);
        assertThat(mesh.ownedBy(w3)).hasSize(12);
    }

    @Test
    void nobodyIsFencedWhileNobodyCouldTakeOverAndTheFirstBackDoesNotKillTheRest() {
        mesh.puppets.forEach(puppet -> puppet.silent = true);
        mesh.run(60_000);
        w1.silent = false;
        mesh.run(1_000);
        w2.silent = false;
        mesh.run(1_000);
        w3.silent = false;
        mesh.run(10_000);
        assertThat(mesh.done).isEmpty();
    }

    @Test
    void aNewProcessReplacesItsSlotAtOnceAndTheOldOneCannotReturn() {
        Puppet successor = mesh.join("w1");
        assertThat(mesh.runUntil(() -> mesh.state(w1) == MemberState.DEAD)).isLessThanOrEqualTo(300);
        assertThat(mesh.member(w1.incarnation).getReplaced()).isTrue();
        assertThat(mesh.ownedBy(successor)).isNotEmpty();

        Puppet revenant = mesh.join("w1");
        revenant.predecessor = w1.incarnation;
        mesh.run(2_000);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.DEAD);
        assertThat(mesh.state(revenant)).isEqualTo(MemberState.DEAD);
        assertThat(mesh.member(revenant.incarnation).getReplaced()).isTrue();
        assertThat(mesh.state(successor)).isEqualTo(MemberState.ACTIVE);
    }

    @Test
    void aProcessThatJoinsAgainDisplacesItsOwnLastIncarnation() {
        Puppet again = mesh.join("w1");
        again.predecessor = w1.incarnation;
        mesh.run(500);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.DEAD);
        assertThat(mesh.state(again)).isEqualTo(MemberState.ACTIVE);
    }

    @Test
    void workersThatLeaveAreFencedAtOnceEvenTheLast() {
        mesh.puppets.forEach(puppet -> puppet.phase = Phase.LEFT);
        mesh.run(350);
        assertThat(mesh.puppets).allMatch(puppet -> mesh.state(puppet) == MemberState.DEAD);
        assertThat(mesh.leases()).hasSize(12).allMatch(lease -> lease.getOwner() == 0);
    }

    @Test
    void theLongDeadAreForgottenButNeverAdmittedAgain() {
        w1.silent = true;
        mesh.runUntil(() -> mesh.state(w1) == MemberState.DEAD);
        mesh.clockErrorMs = Duration.ofDays(2).toMillis();
        mesh.run(40_000);
        assertThat(mesh.state(w1)).as("after a leap of the clock").isEqualTo(MemberState.DEAD);
        mesh.nowMs += Duration.ofDays(2).toMillis();
        mesh.run(2_000);
        assertThat(mesh.state(w1)).isNull();
        w1.silent = false;
        mesh.run(1_000);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.DEAD);
    }

    @Test
    void aSuccessorRepeatsAnUnfinishedFenceAndDisturbsNobodyElse() {
        List<String> kept = mesh.ownedBy(w2);
        w1.silent = true;
        mesh.storeUp = false;
        mesh.runUntil(() -> mesh.state(w1) == MemberState.DYING);
        mesh.restart(VirtualMesh.row(12));
        mesh.storeUp = true;
        mesh.run(10_000);
        assertThat(mesh.done).containsExactly(new Decisions.FenceStep(w1.incarnation));
        assertThat(mesh.ownedBy(w2)).containsAll(kept);
        assertThat(mesh.ownedBy(w2).size() + mesh.ownedBy(w3).size()).isEqualTo(12);
    }

    @Test
    void aClearFencesEveryoneAndAdmitsNobodyUntilASuccessorHasFinishedIt() {
        mesh.order(Order.clear(7, "admin#1"));
        mesh.runUntil(() -> mesh.waiting.contains(new Decisions.ClearStep(7, "admin#1")));
        assertThat(mesh.puppets).allMatch(puppet -> mesh.state(puppet) == MemberState.DEAD);
        long deposed = mesh.term;
        mesh.storeUp = false;
        mesh.restart(List.of());
        Puppet eager = mesh.join("w4");
        mesh.run(5_000);
        assertThat(mesh.state(eager)).isNull();
        assertThat(mesh.waiting).containsExactly(new Decisions.FenceStep(deposed));

        mesh.storeUp = true;
        mesh.run(2_000);
        assertThat(mesh.orchestrator.clearedBy(7)).isEqualTo(42);
        assertThat(mesh.ownedBy(eager)).hasSize(12);
    }
}
