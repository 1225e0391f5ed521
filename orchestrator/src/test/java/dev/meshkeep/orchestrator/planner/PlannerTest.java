package dev.meshkeep.orchestrator.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.meshkeep.orchestrator.planner.Saturation.Cause;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlannerTest {
    @Test
    void aSplitGroupEndsTogether() {
        Map<String, String> owners = Row.of("w1", "w2")
                .on("w1", .1, .1)
                .on("w2", .1, .1)
                .group("c0", "c3")
                .owners();
        assertThat(owners.get("c0")).isEqualTo(owners.get("c3"));
    }

    @Test
    void aGroupTooBigForAWorkerIsKeptWholeAndReported() {
        Row row = Row.of("w1", "w2").on("w1", .7, .1).on("w2", .1, .8).group("c0", "c3");
        assertThat(row.owners().get("c0")).isEqualTo(row.owners().get("c3"));
        assertThat(row.plan().oversize()).singleElement().satisfies(group -> {
            assertThat(group.group()).isEqualTo("cohesion group 7");
            assertThat(group.utilization()).isCloseTo(1.5, within(1e-9));
            assertThat(group.containers()).containsExactly("c0", "c3");
        });
        assertThat(row.plan().saturated()).extracting(Saturation::container).containsExactly("c3");
    }

    @Test
    void theCutGoesAroundAGroup() {
        for (double utilization : new double[] {0, .001, .2}) {
            Map<String, String> owners = Row.of("w1", "w2")
                    .times(4, "w1", utilization)
                    .group("c1", "c2")
                    .owners();
            assertThat(owners.values()).contains("w1", "w2");
            assertThat(owners.get("c1")).isEqualTo(owners.get("c2"));
        }
    }

    @Test
    void aHoldCoversTheWholeItem() {
        Plan plan = Row.of("w1", "w2")
                .times(4, "w1", .2)
                .group("c2", "c3")
                .hold("c2")
                .plan();
        assertThat(plan.moves()).extracting(Move::container).containsExactlyInAnyOrder("c0", "c1");
    }

    @Test
    void anUnownedContainerIsPlacedThoughHeld() {
        assertThat(Row.of("w1", "w2").on(null, .1).hold("c0").owners().get("c0"))
                .isNotNull();
    }

    @Test
    void aHotContainerIsReportedAndNothingIsShuffled() {
        Plan plan = Row.of("w1", "w2").on("w1", .9).on("w2", .05).plan();
        assertThat(plan.moves()).isEmpty();
        assertThat(plan.saturated()).singleElement().satisfies(row -> {
            assertThat(row.container()).isEqualTo("c0");
            assertThat(row.cause()).isEqualTo(Cause.NO_BOUNDARY);
        });
    }

    @Test
    void aHeavyContainerEndsAlone() {
        for (String start : new String[] {null, "w1"}) {
            Map<String, String> owners =
                    Row.of("w1", "w2", "w3").on(start, .005, .005, .5).owners();
            assertThat(Collections.frequency(owners.values(), owners.get("c2"))).isOne();
        }
    }

    @Test
    void aDedicatedContainerEndsAlone() {
        Row row = Row.of("w1", "w2").times(4, "w1", .1).hint("dedicated", 0);
        assertThat(row.owners()).isEqualTo(Map.of("c0", "w2", "c1", "w1", "c2", "w1", "c3", "w1"));
    }

    @Test
    void aDeadWorkersContainersAreSpreadOverTheSurvivorsAtOnce() {
        Plan plan = Row.of("w1", "w2")
                .times(300, "w1", .001)
                .times(300, "w2", .001)
                .times(300, "w3", .001)
                .plan();
        assertThat(plan.moves()).hasSize(300).allMatch(move -> move.kind() == Move.Kind.ORPHAN);
        assertThat(plan.moves()).filteredOn(move -> move.to().equals("w1")).hasSizeBetween(130, 170);
        assertThat(plan.deferred()).isEmpty();
    }
}
