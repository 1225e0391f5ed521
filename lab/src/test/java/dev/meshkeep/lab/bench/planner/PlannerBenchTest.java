package dev.meshkeep.lab.bench.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.PlannerSettings;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerBenchTest {
    private static Scene row(int workers, Double... loads) {
        return new Scene(
                IntStream.range(0, loads.length)
                        .mapToObj(x -> new Scene.Cell(0, x, 0))
                        .toList(),
                List.of(loads),
                IntStream.range(0, loads.length).mapToObj(List::of).toList(),
                Set.of(),
                workers);
    }

    @Test
    void theCurveCutActsOnlyPastItsToleranceAndKeepsRunsWithTheirHolders() {
        int[] layout = {1, 1, 1, 0};
        assertThat(CurveCut.plan(row(2, .2, .2, .2, .4), layout)).containsExactly(1, 1, 1, 0);
        assertThat(CurveCut.plan(row(2, .2, .2, .2, .2), layout)).containsExactly(1, 1, 0, 0);
        assertThat(CurveCut.plan(row(2, .2, .2, .05, .15), layout)).containsExactly(1, 1, 1, 0);
        assertThat(CurveCut.plan(row(2, .2, .2, .2, .2), new int[] {1, 2, 2, 0}))
                .containsExactly(1, 1, 0, 0);
    }

    @Test
    void longestFirstFillsTheEmptiestWorker() {
        assertThat(Greedy.plan(row(2, .1, .4, .3, .15), new int[4])).containsExactly(0, 0, 1, 1);
    }

    @Test
    void helixTradesMovesForBalanceAndThePlannerNeedsFewer() {
        List<Scene> world = new SceneGenerator(7, 12, 4).hotSpots(2);
        HelixComparison result = HelixComparison.of(new Planner(PlannerSettings.DEFAULTS), List.of(world));
        Quality.Score calm = result.helix().get("1:10");
        Quality.Score even = result.helix().get("10:1");
        assertThat(calm.moves()).isLessThan(even.moves());
        assertThat(calm.peakOverBound()).isGreaterThan(even.peakOverBound());
        assertThat(result.meshkeep().moves()).isBetween(1L, even.moves());
    }

    @Test
    void thePlannerMeetsItsTargetsForBalanceMovesAndCuts() {
        Quality.Result total = PlannerBench.compare(new Planner(PlannerSettings.DEFAULTS), 7, 2).stream()
                .reduce(Quality.Result.empty("all"), Quality.Result::plus);
        assertThat(total.meshkeep().stepsOutOfBalance()).isZero();
        assertThat(total.curveCut().stepsOutOfBalance()).isPositive();
        assertThat(total.meshkeep().moves()).isBetween(1L, total.curveCut().moves() / 2);
        assertThat(total.meshkeep().splitPairs())
                .isBetween(1.0, 1.25 * total.curveCut().splitPairs());
    }
}
