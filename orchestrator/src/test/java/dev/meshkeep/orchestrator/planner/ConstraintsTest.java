package dev.meshkeep.orchestrator.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.Saturation.Cause;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConstraintsTest {
    @Test
    void theCutAvoidsADearSeam() {
        Row row = Row.of("w1", "w2").times(40, "w1", .02);
        for (int cheap : new int[] {19, 21}) {
            Row seams = Row.of("w1", "w2").times(40, "w1", .02);
            for (int c = 0; c < 40; c++) seams.hint(c == (cheap < 20 ? cheap - 1 : cheap) ? "" : "seam=1", c);
            Map<String, String> owners = seams.owners();
            assertThat(owners.get("c" + (cheap - 1))).as("cheap at %d", cheap).isNotEqualTo(owners.get("c" + cheap));
            assertThat(seams.plan().peak()).isLessThanOrEqualTo(.44);
        }
        assertThat(row.owners().get("c19")).isNotEqualTo(row.owners().get("c20"));
    }

    @Test
    void twoCheapCutsAreBetterThanOneDearOne() {
        for (String start : new String[] {null, "w1"}) {
            Row row = Row.of("w1", "w2").times(4, start, .2).hint("seam=1", 1, 2);
            assertThat(row.owners().get("c1")).isEqualTo(row.owners().get("c2"));
            assertThat(row.plan().peak()).isEqualTo(.4);
        }
    }

    @Test
    void aMoveNamesItsBoundaryAndTheLoads() {
        Plan plan = Row.of("w1", "w2")
                .on("w1", .2, .2, .2)
                .on("w2", .2)
                .hint("seam=0.5", 1, 2)
                .plan();
        assertThat(plan.moves())
                .singleElement()
                .extracting(Move::reason)
                .asString()
                .contains(
                        "balance",
                        "it carries 0.20",
                        "cut at the boundary c0 | c1",
                        "w1 0.60 -> 0.40",
                        "w2 0.20 -> 0.40");
    }

    @Test
    void aCostHintMultipliesTheLoad() {
        Map<String, String> owners =
                Row.of("w1", "w2").times(4, "w1", .1).hint("x3", 0).owners();
        assertThat(Collections.frequency(owners.values(), owners.get("c0"))).isOne();
    }

    @Test
    void workersAreFilledByCapacity() {
        Map<String, String> owners = Row.of("w1")
                .worker(new WorkerState("big", 3, Mode.ACTIVE, true))
                .times(100, "w1", .02)
                .owners();
        assertThat(Collections.frequency(owners.values(), "big")).isBetween(73, 77);
    }

    @Test
    void aHotContainerMovesToABiggerWorker() {
        Row row = Row.of("w1")
                .worker(new WorkerState("big", 2, Mode.ACTIVE, true))
                .on("w1", .9)
                .on("big", .1, .1);
        assertThat(row.owners()).containsEntry("c0", "big");
        assertThat(row.plan().saturated()).isEmpty();
    }

    @Test
    void portalLinksAndAffinityGroupsChainIntoOneItem() {
        Row row = Row.of("w1", "w2")
                .on("w1", .4, .1)
                .on("w2", .4, .4)
                .bind(Binding.portal("door", List.of("c0", "c2", "unloaded")))
                .hint("group=keep", 2, 3);
        assertThat(row.owners()).containsEntry("c0", "w2").containsEntry("c3", "w2");
        assertThat(row.plan().saturated()).singleElement().satisfies(saturation -> {
            assertThat(saturation.cause()).isEqualTo(Cause.AFFINITY_GROUP);
            assertThat(saturation.containers()).containsExactly("c0", "c2", "c3");
        });
    }

    @Test
    void groupZeroBindsNothing() {
        assertThat(Row.of("w1", "w2")
                        .on("w1", .3)
                        .on("w2", .3)
                        .bind(Binding.cohesion(0, List.of("c0", "c1")))
                        .plan()
                        .moves())
                .isEmpty();
    }

    @Test
    void aCarriedContainerFollowsItsCarrierUnlessPinned() {
        Row row = Row.of("w1", "w2", "w3").on("w1", .3).on("w2", .1).change(1, c -> c.withCarrier("c0"));
        assertThat(row.owners()).containsEntry("c1", "w1");
        assertThat(row.change(1, c -> c.withPin("w3")).owners()).isEqualTo(Map.of("c0", "w1", "c1", "w3"));
        assertThat(row.change(1, c -> c.withPin("dead")).owners()).containsEntry("c1", "w1");
    }

    @Test
    void aSplitGroupGathersAtItsHeldContainer() {
        Row row = Row.of("w1", "w2").on("w1", .4).on("w2", .1).group("c0", "c1").hold("c1");
        assertThat(row.owners().values()).containsOnly("w2");
        assertThat(row.hold("c0").plan().moves()).isEmpty();
    }

    @Test
    void aDedicatedContainerSharesIfNoWorkerIsSpare() {
        Map<String, String> owners =
                Row.of("w1", "w2").times(3, null, .1).hint("dedicated", 0, 1).owners();
        assertThat(owners.values()).containsOnly("w1", "w2");
        assertThat(owners.get("c0")).isNotEqualTo(owners.get("c1"));
    }

    @Test
    void everyCauseOfSaturationIsToldApart() {
        assertThat(cause(hot().hint("group=keep", 0, 1).group("c0", "c1"))).isEqualTo("affinity-group");
        assertThat(cause(hot().group("c0", "c1").hint("dedicated", 0))).isEqualTo("cohesion-group");
        assertThat(cause(hot().hint("dedicated", 0).hold("c0"))).isEqualTo("dedicated");
        assertThat(cause(hot().hold("c0"))).isEqualTo("held");
        assertThat(cause(hot())).isEqualTo("no-boundary");
        assertThat(cause(Row.of("w1", "w2").on("w1", .4, .45).hold("c0").hold("c1")))
                .isEqualTo("held");
        assertThat(Row.of("w1", "w2").on("w1", .4, .45).plan().saturated()).isEmpty();
    }

    private static Row hot() {
        return Row.of("w1", "w2").on("w1", .8, .1);
    }

    private static String cause(Row row) {
        assertThat(row.plan().saturated()).hasSize(1);
        return row.plan().saturated().get(0).cause().label();
    }

    @Test
    void anUnmeasuredWorkerTakesOrphansButIsNotBalanced() {
        Row row = Row.of("w1")
                .worker(new WorkerState("new", 1, Mode.ACTIVE, false))
                .times(4, "w1", .2);
        assertThat(row.plan().moves()).isEmpty();
        assertThat(row.on("dead", .1).owners()).containsEntry("c4", "new");
    }

    @Test
    void orphansGoToACordonedWorkerOnlyAsALastResort() {
        Row row = Row.of().worker(WorkerState.of("w1").in(Mode.CORDONED)).on(null, .1);
        assertThat(row.owners()).containsEntry("c0", "w1");
        assertThat(row.worker(WorkerState.of("w2")).on("w2", 2).owners()).containsEntry("c0", "w2");
    }

    @Test
    void aDrainWaitsForAHoldAndForSomewhereToGo() {
        Row row = Row.of()
                .worker(WorkerState.of("w1").in(Mode.DRAINING))
                .on("w1", .1, .1)
                .hold("c0");
        assertThat(row.plan().moves()).isEmpty();
        assertThat(row.worker(WorkerState.of("w2")).plan().moves())
                .singleElement()
                .satisfies(move -> {
                    assertThat(move.container()).isEqualTo("c1");
                    assertThat(move.kind()).isEqualTo(Move.Kind.DRAIN);
                });
    }
}
