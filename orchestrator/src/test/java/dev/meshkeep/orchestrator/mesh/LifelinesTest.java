package dev.meshkeep.orchestrator.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.MemberState;
import org.junit.jupiter.api.Test;

class LifelinesTest {
    private final VirtualMesh mesh = VirtualMesh.settled(12, "w1", "w2", "w3");
    private final Puppet w1 = mesh.puppet("w1");
    private final Puppet w2 = mesh.puppet("w2");

    private void cut(Puppet puppet) {
        mesh.orchestrator.lifelineCut(puppet.incarnation, mesh.nanos());
    }

    private long msUntilDead(Puppet puppet) {
        puppet.silent = true;
        return mesh.runUntil(() -> mesh.state(puppet) != MemberState.ACTIVE);
    }

    @Test
    void aCrashCostsTwoHeartbeats() {
        cut(w1);
        assertThat(msUntilDead(w1)).isEqualTo(500);
        assertThat(mesh.member(w1.incarnation).getReason()).contains("lifeline");
    }

    @Test
    void theOnlyWorkerIsFencedForACrashAndNotForSilence() {
        VirtualMesh small = VirtualMesh.settled(4, "only");
        Puppet only = small.puppet("only");
        only.silent = true;
        small.run(20_000);
        assertThat(small.state(only)).isEqualTo(MemberState.ACTIVE);

        small.orchestrator.lifelineCut(only.incarnation, small.nanos());
        assertThat(small.runUntil(() -> small.state(only) != MemberState.ACTIVE))
                .isEqualTo(350);
    }

    @Test
    void aWorkerThatWasSilentAlreadyStillHasTimeToAnswerACut() {
        w1.silent = true;
        mesh.run(1_000);
        cut(w1);
        assertThat(msUntilDead(w1)).isEqualTo(350);
    }

    @Test
    void aHeartbeatThatWasOnItsWayAtTheCrashProvesNothing() {
        cut(w1);
        mesh.orchestrator.heard(w1.beat(mesh.topic), 0, mesh.nanos());
        assertThat(msUntilDead(w1)).isEqualTo(500);
    }

    @Test
    void aWorkerThatBeatsAfterACutHasItsWholeTimeoutAgain() {
        cut(w1);
        mesh.run(250);
        assertThat(msUntilDead(w1)).isEqualTo(3_000);
    }

    @Test
    void soHasOneThatOpensAnother() {
        cut(w1);
        assertThat(mesh.orchestrator.lifelineOpened(w1.incarnation)).isTrue();
        assertThat(msUntilDead(w1)).isEqualTo(3_000);
        assertThat(mesh.orchestrator.lifelineOpened(w1.incarnation)).isFalse();
    }

    @Test
    void cutsOfMostLifelinesTogetherCountForNothing() {
        cut(w1);
        cut(w2);
        assertThat(msUntilDead(w1)).isEqualTo(3_000);
    }

    @Test
    void aProbeThatOvertakesTheHeartbeatsAfterAHiccupOfTheBrokerKillsNobody() {
        cut(w1);
        mesh.brokerUp = false;
        mesh.run(750);
        mesh.brokerUp = true;
        w1.silent = true;
        mesh.run(200);
        w1.silent = false;
        mesh.run(5_000);
        assertThat(mesh.done).isEmpty();
    }
}
