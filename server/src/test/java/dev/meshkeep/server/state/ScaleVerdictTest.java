package dev.meshkeep.server.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.orchestrator.mesh.MeshView.ScaleCard;
import org.junit.jupiter.api.Test;

class ScaleVerdictTest {
    @Test
    void aWishToGrowEndsWhenItsWorkersAreThere() {
        ScaleCard tooFew = new ScaleCard("grow", "grow", 0, 0, "too few workers are running", "", "", "", 2, "");

        assertThat(ScaleVerdict.of(tooFew, 1)).isEqualTo(tooFew);
        for (int workers = 2; workers <= 3; workers++) {
            assertThat(ScaleVerdict.of(tooFew, workers))
                    .extracting(ScaleCard::action, ScaleCard::desiredWorkers, ScaleCard::reason)
                    .containsExactly("none", workers, "waiting for a new worker to be measured");
        }
    }

    @Test
    void aWishToShrinkStands() {
        ScaleCard idle = new ScaleCard("shrink", "shrink", 0.1, 0.1, "the mean is low", "", "", "", 1, "w2");

        assertThat(ScaleVerdict.of(idle, 2)).isEqualTo(idle);
    }
}
