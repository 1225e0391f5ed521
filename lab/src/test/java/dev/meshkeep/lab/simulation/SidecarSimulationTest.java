package dev.meshkeep.lab.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SidecarSimulationTest {
    @Test
    void commandsThatCrossEventsBreakNoGuarantee() {
        int crossings = 0;
        int putBack = 0;
        for (long seed = 0; seed < Long.getLong("seeds", 30); seed++) {
            SidecarSimulation.Result result = SidecarSimulation.run(seed);
            assertThat(result.violation()).as("seed %d", seed).isEmpty();
            crossings += result.crossings();
            putBack += result.putBack();
        }
        assertThat(List.of(crossings, putBack)).allMatch(count -> count > 100);
    }
}
