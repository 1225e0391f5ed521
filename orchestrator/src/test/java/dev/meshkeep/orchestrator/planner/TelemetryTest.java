package dev.meshkeep.orchestrator.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TelemetryTest {
    private static final long SECOND = 1_000_000_000L;

    private final Holds holds = new Holds();
    private final LoadModel model = new LoadModel();

    @Test
    void aHoldRunsOutOnTheOrchestratorsClock() {
        long start = Long.MAX_VALUE - SECOND;
        holds.report("w1", Map.of("c0", 5.0), c -> true, start);
        assertThat(holds.live(start + 3 * SECOND)).containsExactly(new Holds.Live("c0", 2, "w1"));
        assertThat(holds.live(start + 6 * SECOND)).isEmpty();
    }

    @Test
    void aHoldIsBoundedAndEndsWithItsWorkerOrItsRelease() {
        holds.report("w1", Map.of("c0", 1e30), c -> true, 0);
        holds.report("w2", Map.of("c1", 5.0), c -> true, 0);
        holds.report("w3", Map.of("c2", 5.0), c -> true, 0);
        holds.forget("w2");
        holds.report("w3", Map.of("c2", 0.0), c -> true, 0);
        assertThat(holds.live(0)).containsExactly(new Holds.Live("c0", 120, "w1"));
    }

    @Test
    void senselessHoldsAreCounted() {
        assertThat(holds.report("w1", Map.of("c0", Double.NaN, "c1", -1.0, "theirs", 5.0), c -> !c.equals("theirs"), 0))
                .isEqualTo(3);
        assertThat(holds.live(0)).isEmpty();
    }

    @Test
    void aWorkerIsUnmeasuredUntilItsThirdSample() {
        for (int second = 0; second < 3; second++) {
            assertThat(model.utilization("w1", second * SECOND)).isEmpty();
            assertThat(model.containerUtilization("a")).isNull();
            model.record("w1", 1, 0.5, Set.of("a"), Map.of(), second * SECOND);
        }
        assertThat(model.utilization("w1", 2 * SECOND)).hasValue(0.5);
        assertThat(model.utilization("w1", 21 * SECOND)).isEmpty();
    }

    @Test
    void theNinetiethPercentileOfTwentySecondsIsSharedByCost() {
        Map<String, Double> costs = Map.of("a", LoadModel.cost(1, 1, 1, 2), "b", LoadModel.cost(0, 0, 0, 0));
        for (int second = -9; second <= 20; second++) {
            model.record("w1", 2, second < 1 ? 5 : second / 100.0, costs.keySet(), costs, second * SECOND);
        }
        assertThat(model.utilization("w1", 20 * SECOND)).hasValue(0.18);
        assertThat(model.containerUtilization("a")).isCloseTo(0.18 * 2 * 0.9, within(1e-9));
    }

    @Test
    void loadMovesWithItsContainerAtOnce() {
        for (int second = 0; second < 19; second++) {
            model.record("w1", 1, 0.8, Set.of("a", "b"), Map.of(), second * SECOND);
            model.record("w2", 1, 0, Set.of(), Map.of(), second * SECOND);
        }
        model.record("w1", 1, 0.4, Set.of("a"), Map.of(), 19 * SECOND);
        model.record("w2", 1, 0.1, Set.of("b"), Map.of(), 19 * SECOND);
        model.forgetWorker("w2");
        assertThat(model.containerUtilization("a")).isCloseTo(0.4, within(1e-9));
        assertThat(model.containerUtilization("b")).isCloseTo(0.4, within(1e-9));
    }

    @Test
    void oneWorkersNonsenseIsCountedAndDisturbsNoOther() {
        for (int second = 0; second < 3; second++) model.record("good", 1, 0.3, Set.of("a"), Map.of(), second * SECOND);
        assertThat(model.record("bad", 1, Double.NaN, Set.of("b"), Map.of(), 0)).isOne();
        int ignored = 0;
        for (int millis = 0; millis < 1000; millis++) {
            ignored +=
                    model.record("bad", 1, 0.2, Set.of("b"), Map.of("a", 99.0, "b", Double.NaN), millis * 1_000_000L);
        }
        assertThat(ignored).isEqualTo(980 + 20 * 2);
        assertThat(model.containerUtilization("a")).isEqualTo(0.3);
        assertThat(model.containerUtilization("b")).isEqualTo(0.2);
    }
}
