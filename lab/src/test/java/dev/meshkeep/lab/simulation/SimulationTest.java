package dev.meshkeep.lab.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void threeHundredSeedsBreakNoGuaranteeAndMeetEveryHardCase() {
        List<Outcome> outcomes =
                LongStream.range(0, 300).parallel().mapToObj(Simulation::run).toList();

        assertThat(outcomes)
                .allSatisfy(outcome -> assertThat(outcome.violation())
                        .as("seed %d", outcome.seed())
                        .isEmpty());
        assertThat(outcomes.stream()
                        .flatMap(outcome -> outcome.met().keySet().stream())
                        .distinct())
                .containsExactlyInAnyOrder(HardCase.values());
    }

    @Test
    void aSeedGivesTheSameRunAgain() {
        for (long seed = 0; seed < 5; seed++) assertThat(Simulation.run(seed)).isEqualTo(Simulation.run(seed));
        assertThat(Simulation.run(0).digest()).isNotEqualTo(Simulation.run(1).digest());
    }
}
