package dev.meshkeep.orchestrator.mesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.Held;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.PortalReport;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.Scaling;
import dev.meshkeep.schemas.event.SetAside;
import dev.meshkeep.schemas.event.ShapeKind;
import dev.meshkeep.schemas.event.SplitGroups;
import dev.meshkeep.schemas.event.TypeInfo;
import dev.meshkeep.schemas.event.Wanted;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateSchema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TelemetryTest {
    @Test
    void aHoldCountsDownIsPublishedAndKeepsItsContainerThroughADrainAndATakeover() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1", "w2");
        Puppet w1 = mesh.puppet("w1");
        String arena = mesh.ownedBy(w1).get(0);
        w1.holds = List.of(new HoldReport(arena, 5.0, "boss fight"));
        mesh.run(250);
        w1.tamper = report -> null;
        mesh.order(Order.drain("w1", true));
        mesh.run(3_000);
        assertThat(mesh.view().cohesion().holds()).containsExactly(new MeshView.HoldRow(arena, 2, "w1", "boss fight"));
        assertThat(mesh.body("hold/" + arena, Held.class).getReason()).isEqualTo("boss fight");

        w1.tamper = report -> report;
        mesh.restart(List.of());
        mesh.run(2_000);
        assertThat(mesh.ownedBy(w1)).containsExactly(arena);

        w1.holds = List.of();
        mesh.run(2_000);
        assertThat(mesh.ownedBy(w1)).isEmpty();
        assertThat(mesh.topic).doesNotContainKey("hold/" + arena);
    }

    @Test
    void aHoldDiesWithItsWorker() {
        VirtualMesh mesh = VirtualMesh.settled(4, "w1", "w2");
        Puppet w1 = mesh.puppet("w1");
        w1.holds = List.of(new HoldReport(mesh.ownedBy(w1).get(0), 1e9, ""));
        mesh.run(250);
        assertThat(mesh.view().cohesion().holds().get(0).seconds()).isEqualTo(120);
        w1.silent = true;
        mesh.run(3_100);
        assertThat(mesh.view().cohesion().holds()).isEmpty();
        assertThat(mesh.ownedBy(mesh.puppet("w2"))).hasSize(4);
    }

    @Test
    void aGroupThatStaysSplitIsPublishedAndGatheredButOneInMidHandoverIsNot() {
        VirtualMesh mesh = VirtualMesh.settled(40, "w1", "w2");
        Puppet west = mesh.puppet(mesh.lease("c0").getWorker());
        Puppet east = mesh.puppet(mesh.lease("c39").getWorker());
        long epoch = mesh.highestEpoch();
        east.groups = List.of(new GroupReport(7L, 2, List.of("c39")));
        for (int moment = 0; moment < 4; moment++) {
            west.groups = List.of(new GroupReport(7L, 2, List.of("c0")));
            mesh.run(250);
            west.groups = List.of();
            mesh.run(2_000);
        }
        assertThat(mesh.highestEpoch()).isEqualTo(epoch);

        west.groups = List.of(new GroupReport(7L, 3, List.of("c0")));
        mesh.runUntil(() -> mesh.topic.containsKey("split-groups"));
        assertThat(mesh.body("split-groups", SplitGroups.class).getGroups()).containsExactly(7L);
        assertThat(mesh.view().cohesion().groups().get(0).members()).isEqualTo(5);
        mesh.run(1_500);
        assertThat(mesh.lease("c0").getWorker()).isEqualTo(mesh.lease("c39").getWorker());
    }

    @Test
    void aPortalAndARunTimeHintBindContainers() {
        VirtualMesh mesh = VirtualMesh.settled(40, "w1", "w2");
        mesh.puppet("w1").portals = List.of(new PortalReport("door", List.of("c0", "c39"), "open", ""));
        mesh.order(Order.hint("c1", "group=keep"));
        mesh.order(Order.hint("c38", " GROUP = keep "));
        mesh.run(3_000);
        assertThat(mesh.lease("c0").getWorker()).isEqualTo(mesh.lease("c39").getWorker());
        assertThat(mesh.lease("c1").getWorker()).isEqualTo(mesh.lease("c38").getWorker());
    }

    @Test
    void aHotWorkerShedsLoadOnceAndTheMeshThenStaysStill() {
        VirtualMesh mesh = VirtualMesh.settled(40, "w1", "w2");
        for (String id : mesh.ownedBy(mesh.puppet("w1")))
            mesh.puppets.forEach(puppet -> puppet.utilization.put(id, 0.04));
        mesh.run(15_000);
        long epoch = mesh.highestEpoch();
        mesh.run(60_000);
        assertThat(mesh.highestEpoch()).isEqualTo(epoch);
        assertThat(mesh.view().workers())
                .allSatisfy(worker -> assertThat(worker.utilization()).isBetween(0.44, 0.56));
    }

    @Test
    void theAutoscalersChangesOfMindAreEvents() {
        VirtualMesh mesh = VirtualMesh.settled(8, "w1", "w2");
        mesh.puppets.forEach(puppet -> puppet.usual = 0.22);
        assertThat(mesh.runUntil(
                        () -> mesh.body("scale", Scaling.class).getAction().equals("grow")))
                .isBetween(30_000L, 35_000L);
        assertThat(mesh.view().scale().desiredWorkers()).isEqualTo(3);
        assertThat(mesh.log).filteredOn(entry -> entry.key().equals("scale")).hasSizeLessThan(5);
    }

    @Test
    void theSchemasOfEveryBuildArePublished() {
        VirtualMesh mesh = new VirtualMesh(1);
        TypeInfo newer = crate(2, "gold");
        TypeInfo older = crate(1, "coins");
        mesh.join("w1").types = List.of(newer);
        mesh.run(500);
        mesh.join("w2").types = List.of(older);
        mesh.run(500);
        for (TypeInfo type : List.of(newer, older)) {
            assertThat(mesh.body(SchemaCatalog.keyOf(new StateSchema(type)), PublishedSchema.class)
                            .getType())
                    .isEqualTo(type);
        }
    }

    private static TypeInfo crate(int version, String field) {
        return new TypeInfo(
                "crate",
                version,
                Map.of(field, Shapes.plain(ShapeKind.INT)),
                Lifetime.IN_WORLD,
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of());
    }

    @Test
    void nonsenseIsCountedAndDisturbsNobody() {
        VirtualMesh mesh = VirtualMesh.settled(12, "w1", "w2", "w3");
        assertThat(mesh.view().nonsense()).isZero();
        long epoch = mesh.highestEpoch();
        Puppet mad = mesh.puppet("w1");
        List<String> others = List.of(
                mesh.ownedBy(mesh.puppet("w2")).get(0),
                mesh.ownedBy(mesh.puppet("w3")).get(0));
        double nan = Double.NaN;
        mad.tamper = report -> new Report(
                -5L,
                List.of("nowhere"),
                nan,
                Double.POSITIVE_INFINITY,
                nan,
                nan,
                -1,
                List.of(
                        new ContainerLoad("nowhere", 1, 1, 1, 1, -1.0, List.of(7L), List.of(8L)),
                        new ContainerLoad(others.get(0), 9999, 0, 0, 0, 1e6, List.of(7L), List.of()),
                        new ContainerLoad("c0", -1, 0, 0, 0, nan, List.of(), List.of())),
                List.of(new GroupReport(9L, 2, others), new GroupReport(-1L, 1, List.of())),
                List.of(new HoldReport(others.get(0), 100.0, ""), new HoldReport("c0", nan, "")),
                List.of(new PortalReport("\0", others, "", "")),
                List.of(
                        new Wanted(
                                new ContainerSpec("x", "", "", List.of(nan, 0.0, 0.0), List.of(1.0, 1.0, 1.0), ""), ""),
                        new Wanted(new ContainerSpec("y", "", "", List.of(1.0), List.of(1.0), ""), ""),
                        new Wanted(new ContainerSpec("z", "", "", List.of(), List.of(), "dedicatd"), "")),
                others,
                others,
                List.of(7L),
                List.of(new SetAside("", 1L, "c0", "")));
        for (int second = 0; second < 10; second++) {
            for (int i = 0; i < 1_000; i++) mesh.orchestrator.heard(mad.beat(mesh.topic), 0, mesh.nanos());
            mesh.orchestrator.heard(new Puppet("w2\n", 99).beat(Map.of()), 0, mesh.nanos());
            mesh.orchestrator.heard(new Puppet("w9", mesh.puppet("w2").incarnation).beat(Map.of()), 0, mesh.nanos());
            mesh.run(1_000);
        }
        assertThat(mesh.highestEpoch()).isEqualTo(epoch);
        assertThat(mesh.done).isEmpty();
        assertThat(mesh.view().cohesion().holds()).isEmpty();
        assertThat(mesh.view().workers())
                .extracting(worker -> worker.nonsense() > 0)
                .containsExactly(true, false, false);
    }
}
