package dev.meshkeep.history.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.Entities;
import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.PartnerPolicy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void goingBackToBeforeAContainerWasSeededIsRefusedOrHasItSeededAgain() {
        Entity marker = Entities.in("yard", new byte[0]);
        marker.setTypeName(Limits.SEED_TYPE);
        marker.setOwned(true);
        EntityRecord stored = new EntityRecord(1L, 1L, 0L, 0L, 0L, 0L, Change.RELEASED, 9L, "w1", "", null, marker);

        List<Step> steps = List.copyOf(Steps.of(Set.of(), Map.of(), Map.of("seed:yard:crates", stored), key -> false)
                .values());
        Plan plan = new Plan(new Origin("kafka", 5, ""), steps, List.of(), true, List.of());

        assertThat(steps).extracting(Step::action).containsExactly(Step.Action.DELETE);
        assertThat(plan.objection(PartnerPolicy.INCLUDE).orElseThrow()).startsWith("yard was seeded since");
        assertThat(plan.objection(PartnerPolicy.IGNORE)).isEmpty();
    }
}
