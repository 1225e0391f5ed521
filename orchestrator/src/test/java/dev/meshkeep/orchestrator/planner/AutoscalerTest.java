package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Row.PLANNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.ScaleDecision.Action;
import dev.meshkeep.orchestrator.planner.ScaleDecision.Trend;
import org.junit.jupiter.api.Test;

class AutoscalerTest {
    private Autoscaler autoscaler = new Autoscaler(PLANNER, 1, 1000);
    private Trend trend = Trend.NONE;

    private ScaleDecision at(int second, Row row) {
        ScaleDecision decision = autoscaler.decide(row.snapshot(), row.plan(), trend, second * 1_000_000_000L);
        trend = decision.trend();
        return decision;
    }

    private ScaleDecision after30Seconds(Row row) {
        trend = Trend.NONE;
        at(0, row);
        return at(30, row);
    }

    private static Row even(int workers, double utilization) {
        Row row = Row.of();
        for (int w = 1; w <= workers; w++) row.worker(WorkerState.of("w" + w)).times(30, "w" + w, utilization / 30);
        return row;
    }

    @Test
    void growsOnlyAfterThirtyUnbrokenSeconds() {
        at(0, even(2, .8));
        at(10, even(2, .6));
        at(11, even(2, .8));
        assertThat(at(40, even(2, .8)).action()).isEqualTo(Action.NONE);
        ScaleDecision decision = at(41, even(2, .8));
        assertThat(decision.action()).isEqualTo(Action.GROW);
        assertThat(decision.desiredWorkers()).isEqualTo(3);
        assertThat(at(42, even(3, .8)).action()).isEqualTo(Action.NONE);
    }

    @Test
    void kubernetesTakesEveryStepThatIsAskedFor() {
        assertThat(after30Seconds(even(20, .1)).desiredWorkers())
                .as("a step that it would ignore")
                .isEqualTo(19);
        for (int running = 2; running <= 10_000; running++) {
            assertThat(ScaleDecision.replicasFor(running + 1, running) * 10).isGreaterThan(running * 11);
            assertThat(ScaleDecision.replicasFor(running - 1, running) * 10).isBetween(1, running * 9 - 1);
            assertThat(ScaleDecision.replicasFor(running, running)).isEqualTo(running);
        }
        assertThat(ScaleDecision.replicasFor(4, 5)).isEqualTo(4);
        assertThat(ScaleDecision.replicasFor(19, 20)).isEqualTo(17);
        assertThat(ScaleDecision.replicasFor(30, 20)).isEqualTo(30);
    }

    @Test
    void aLargeMeshGrowsByEnoughToMatter() {
        assertThat(after30Seconds(even(40, .8)).desiredWorkers()).isBetween(50, 60);
    }

    @Test
    void aGroupBlocksGrowthAndIsNamed() {
        Row row = Row.of("w1", "w2").on("w1", .5, .45).on("w2", .05).group("c0", "c1");
        assertThat(row.plan().moves()).isEmpty();
        assertThat(row.plan().saturated())
                .extracting(Saturation::cause)
                .containsExactly(Saturation.Cause.COHESION_GROUP);
        ScaleDecision decision = after30Seconds(row);
        assertThat(decision.action()).isEqualTo(Action.NONE);
        assertThat(decision.desiredWorkers()).isEqualTo(2);
        assertThat(decision.blocked()).isEqualTo(row.plan().saturated().get(0));
        assertThat(decision.reason()).contains("blocked", "cohesion group 7");
    }

    @Test
    void oneHotContainerDoesNotBlockAMeshThatIsBusyAllOver() {
        assertThat(after30Seconds(even(2, .85).worker(WorkerState.of("w3")).on("w3", .9))
                        .action())
                .isEqualTo(Action.GROW);
    }

    @Test
    void doesNotGrowWhereARebalanceWillDo() {
        assertThat(after30Seconds(even(1, .9).worker(WorkerState.of("w2"))).reason())
                .contains("rebalance");
    }

    @Test
    void shrinksIfTheRestCanTakeTheLoad() {
        ScaleDecision decision =
                after30Seconds(even(2, .25).worker(WorkerState.of("w3")).on("w3", .1));
        assertThat(decision.action()).isEqualTo(Action.SHRINK);
        assertThat(decision.retire()).isEqualTo("w3");
        assertThat(decision.desiredWorkers()).isEqualTo(2);
    }

    @Test
    void doesNotShrinkIntoAnOverloadOrADedicatedWorker() {
        Row uneven = Row.of("w1")
                .worker(new WorkerState("big", 9, WorkerState.Mode.ACTIVE, true))
                .on("w1", .3)
                .on("big", 2);
        assertThat(after30Seconds(uneven).reason()).contains("without big the peak would be 2.30");
        assertThat(after30Seconds(uneven).action()).isEqualTo(Action.NONE);
        assertThat(after30Seconds(Row.of("w1", "w2").on("w1", .1).on("w2", .1).hint("dedicated", 0))
                        .action())
                .isEqualTo(Action.NONE);
    }

    @Test
    void anUnmeasuredWorkerIsNotReadAsIdle() {
        ScaleDecision decision =
                after30Seconds(even(1, .4).worker(new WorkerState("new", 1, WorkerState.Mode.ACTIVE, false)));
        assertThat(decision.action()).isEqualTo(Action.NONE);
        assertThat(decision.reason()).contains("mean 0.40");
    }

    @Test
    void staysWithinItsLimits() {
        autoscaler = new Autoscaler(PLANNER, 2, 3);
        assertThat(after30Seconds(even(2, .1)).desiredWorkers()).isEqualTo(2);
        assertThat(after30Seconds(even(3, .9)).desiredWorkers()).isEqualTo(3);
        assertThat(at(0, Row.of()).desiredWorkers()).isEqualTo(2);
    }
}
