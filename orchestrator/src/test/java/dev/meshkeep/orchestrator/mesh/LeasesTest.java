package dev.meshkeep.orchestrator.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeasesTest {
    @Test
    void theWorldIsLeasedToNobodyAtFirstAndToALoneWorkerWithinASecond() {
        VirtualMesh mesh = new VirtualMesh(6);
        mesh.run(5_000);
        assertThat(mesh.leases()).hasSize(6).allMatch(lease -> lease.getOwner() == 0);
        Puppet lone = mesh.join("w1");
        assertThat(mesh.runUntil(() -> mesh.ownedBy(lone).size() == 6)).isLessThanOrEqualTo(1_000);
    }

    @Test
    void workersThatStartTogetherShareTheFirstDeal() {
        VirtualMesh mesh = new VirtualMesh(12);
        for (String id : List.of("w1", "w2", "w3")) {
            mesh.join(id);
            mesh.run(500);
        }
        mesh.run(20_000);
        assertThat(mesh.puppets).allMatch(puppet -> mesh.ownedBy(puppet).size() == 4);
        assertThat(mesh.view().assignment().moves()).isEmpty();
    }

    @Test
    void aPlannedMoveWaitsForTheOldOwnerAndKeepsItsEpoch() {
        VirtualMesh mesh = VirtualMesh.settled(2, "w1");
        Puppet w1 = mesh.puppet("w1");
        Puppet w2 = mesh.join("w2");
        w1.stuck = true;
        mesh.runUntil(() -> mesh.leases().stream().anyMatch(lease -> lease.getOwner() == w2.incarnation));
        String moving = mesh.view().assignment().moves().get(0).container();
        long epoch = mesh.lease(moving).getEpoch();
        mesh.run(5_000);
        assertThat(mesh.lease(moving).getDrainingFrom()).isEqualTo(w1.incarnation);
        w1.stuck = false;
        mesh.run(250);
        assertThat(mesh.ownedBy(w2)).containsExactly(moving);
        assertThat(mesh.lease(moving).getEpoch()).isEqualTo(epoch);
    }

    @Test
    void aStuckDrainEndsInAFenceButNotWhileTheStoreLags() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1", "w2");
        Puppet w1 = mesh.puppet("w1");
        w1.stuck = true;
        w1.verdictLagSeconds = 5;
        mesh.run(500);
        mesh.order(Order.drain("w1", true));
        mesh.run(60_000);
        assertThat(mesh.state(w1)).isEqualTo(MemberState.ACTIVE);
        w1.verdictLagSeconds = 0.02;
        assertThat(mesh.runUntil(() -> mesh.state(w1) == MemberState.DEAD)).isBetween(10_000L, 10_600L);
        assertThat(mesh.ownedBy(mesh.puppet("w2"))).hasSize(4);
    }

    @Test
    void whenTheTargetOfAMoveDiesTheSourceStillDrainsFirst() {
        VirtualMesh mesh = VirtualMesh.settled(6, "w1", "w2", "w3");
        Puppet w1 = mesh.puppet("w1");
        w1.stuck = true;
        String container = mesh.ownedBy(w1).get(0);
        mesh.order(Order.drain("w1", true));
        mesh.run(250);
        Puppet target = mesh.puppet(mesh.lease(container).getWorker());
        target.phase = Phase.LEFT;
        mesh.run(500);
        assertThat(mesh.lease(container).getOwner()).isNotIn(0L, target.incarnation, w1.incarnation);
        assertThat(mesh.lease(container).getDrainingFrom()).isEqualTo(w1.incarnation);
    }

    @Test
    void aLeavingWorkerLosesEvenWhatItHoldsOnceAnotherExists() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1");
        Puppet w1 = mesh.puppet("w1");
        w1.holds = List.of(new HoldReport("c0", 100.0, "boss"));
        w1.phase = Phase.DRAINING;
        mesh.run(5_000);
        assertThat(mesh.ownedBy(w1)).hasSize(4);
        Puppet w2 = mesh.join("w2");
        mesh.run(1_000);
        assertThat(mesh.ownedBy(w2)).hasSize(4);
    }

    @Test
    void aCordonOutlivesARestartAndADrainDoesNot() {
        VirtualMesh mesh = VirtualMesh.settled(9, "w1", "w2", "w3");
        mesh.order(Order.cordon("w2", true));
        mesh.order(Order.drain("w1", true));
        mesh.run(5_000);
        assertThat(mesh.view().workers())
                .extracting(MeshView.WorkerRow::state)
                .containsExactly("drained", "cordoned", "active");
        assertThat(mesh.ownedBy(mesh.puppet("w2"))).hasSize(3);
        mesh.join("w1");
        mesh.join("w2");
        mesh.run(15_000);
        assertThat(mesh.view().workers())
                .extracting(MeshView.WorkerRow::state)
                .containsExactly("active", "cordoned", "active");
        assertThat(mesh.ownedBy(mesh.puppet("w2"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 25_000})
    void aRollingDeployMovesNoContainerTwice(int overlapMs) {
        VirtualMesh mesh = VirtualMesh.settled(60, "w1", "w2", "w3");
        mesh.run(Spares.WAIT_MS);
        for (Puppet old : List.copyOf(mesh.puppets)) {
            mesh.join("new-" + old.id);
            mesh.run(overlapMs);
            old.phase = Phase.DRAINING;
            mesh.run(1_000);
            old.phase = Phase.LEFT;
            mesh.run(8_000);
        }
        assertThat(mesh.view().assignment().moves())
                .extracting(MeshView.MoveRow::container)
                .hasSize(60)
                .doesNotHaveDuplicates();
    }

    @Test
    void aNewWorkerWaitsAsASpareOnlyWhileTheMeshIsCalmAndNobodyHasDied() {
        assertThat(msUntilANewWorkerIsUsed(mesh -> {})).isBetween(Spares.WAIT_MS, Spares.WAIT_MS + 3_000);
        assertThat(msUntilANewWorkerIsUsed(mesh -> mesh.puppets.forEach(puppet -> puppet.usual = 0.04)))
                .isLessThan(6_000);
        assertThat(msUntilANewWorkerIsUsed(mesh -> mesh.puppet("w3").silent = true))
                .isLessThan(6_000);
    }

    @Test
    void aClockThatIsSetBackKeepsNoSpareWaiting() {
        VirtualMesh mesh = VirtualMesh.settled(60, "w1", "w2", "w3");
        mesh.run(60_000);
        Puppet added = mesh.join("w4");
        mesh.run(1_000);
        mesh.clockErrorMs = -7_200_000;

        assertThat(mesh.runUntil(() -> !mesh.ownedBy(added).isEmpty())).isLessThan(Spares.WAIT_MS);
    }

    private static long msUntilANewWorkerIsUsed(Consumer<VirtualMesh> before) {
        VirtualMesh mesh = VirtualMesh.settled(60, "w1", "w2", "w3");
        before.accept(mesh);
        mesh.run(60_000);
        Puppet added = mesh.join("w4");
        return mesh.runUntil(() -> !mesh.ownedBy(added).isEmpty());
    }

    @Test
    void aChunkIsLeasedWhileWantedAndItsEpochOutlivesIt() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1", "w2");
        Puppet w2 = mesh.puppet("w2");
        w2.wanted = List.of(VirtualMesh.chunk("cave", "dungeon/1", 0, ""));
        mesh.run(250);
        assertThat(mesh.ownedBy(w2)).contains("cave");
        mesh.brokerUp = false;
        mesh.run(60_000);
        mesh.brokerUp = true;
        mesh.run(1_000);
        assertThat(mesh.lease("cave").getOwner()).isNotZero();

        w2.wanted = List.of();
        assertThat(mesh.runUntil(() -> mesh.lease("cave").getOwner() == 0)).isBetween(30_000L, 31_500L);
        assertThat(mesh.lease("cave").getDrainingFrom()).isNotZero();
        mesh.runUntil(() -> mesh.lease("cave") == null);

        long epoch = mesh.highestEpoch();
        mesh.restart(List.of());
        w2.wanted = List.of(VirtualMesh.chunk("cave", "dungeon/1", 0, ""));
        mesh.run(500);
        assertThat(mesh.lease("cave").getEpoch()).isGreaterThan(epoch);
    }

    @Test
    void aNewChunkGoesBesideItsNeighbour() {
        VirtualMesh mesh = VirtualMesh.settled(40, "w1", "w2");
        mesh.puppet(mesh.lease("c0").getWorker()).wanted = List.of(VirtualMesh.chunk("east", "", 40, ""));
        mesh.run(300);
        assertThat(mesh.lease("east").getWorker())
                .isEqualTo(mesh.lease("c39").getWorker())
                .isNotEqualTo(mesh.lease("c0").getWorker());
    }

    @Test
    void anInteriorFollowsItsCarrierUnlessItIsPinned() {
        VirtualMesh mesh = VirtualMesh.settled(40, "w1", "w2");
        Puppet west = mesh.puppet(mesh.lease("c0").getWorker());
        Puppet east = mesh.puppet(mesh.lease("c39").getWorker());
        west.utilization.put("hold", 0.015);
        west.wanted = List.of(VirtualMesh.chunk("hold", "ship", 0, "c0"));
        mesh.run(5_000);
        assertThat(mesh.ownedBy(west)).contains("hold", "c0");

        west.wanted = List.of();
        east.wanted = List.of(VirtualMesh.chunk("hold", "ship", 0, "c39"));
        mesh.run(750);
        assertThat(mesh.ownedBy(east)).contains("hold", "c39");

        mesh.order(Order.pin("hold", west.id));
        mesh.run(750);
        assertThat(mesh.ownedBy(west)).contains("hold");
        assertThat(mesh.ownedBy(east)).contains("c39");
    }

    @Test
    void aChangedWorldFileAddsAndRetiresContainersAndNoFileChangesNothing() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1");
        mesh.restart(List.of());
        mesh.run(40_000);
        assertThat(mesh.ownedBy(mesh.puppet("w1"))).containsExactly("c0", "c1", "c2", "c3");
        mesh.restart(VirtualMesh.row(5).subList(1, 5));
        mesh.run(40_000);
        assertThat(mesh.leases()).hasSize(4);
        assertThat(mesh.ownedBy(mesh.puppet("w1"))).containsExactly("c1", "c2", "c3", "c4");
    }

    @Test
    void randomFaultsKeepTheProtocolsOrderAndHeal() {
        int fences = 0;
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed);
            VirtualMesh mesh = VirtualMesh.settled(10, "w0", "w1", "w2", "w3");
            for (int fault = 0; fault < 40; fault++) {
                Puppet puppet = mesh.puppet("w" + random.nextInt(4));
                switch (random.nextInt(10)) {
                    case 0 -> puppet.silent = !puppet.silent;
                    case 1 -> puppet.stuck = !puppet.stuck;
                    case 2 -> puppet.phase = random.nextBoolean() ? Phase.DRAINING : Phase.LEFT;
                    case 3, 4 -> mesh.join(puppet.id);
                    case 5 -> mesh.restart(List.of());
                    case 6 -> mesh.storeUp = !mesh.storeUp;
                    case 7 -> mesh.order(Order.drain(puppet.id, random.nextBoolean()));
                    default ->
                        puppet.wanted =
                                List.of(VirtualMesh.chunk("k" + random.nextInt(4), "", 10 + random.nextInt(3), ""));
                }
                mesh.run(50L * random.nextInt(100));
            }
            mesh.storeUp = true;
            mesh.puppets.forEach(puppet -> puppet.silent = true);
            Puppet last = mesh.join("last");
            mesh.run(45_000);
            assertThat(mesh.ownedBy(last)).as("seed %d", seed).hasSize(10).hasSameSizeAs(mesh.leases());
            fences += mesh.done.size();
        }
        assertThat(fences).isGreaterThan(100);
    }
}
