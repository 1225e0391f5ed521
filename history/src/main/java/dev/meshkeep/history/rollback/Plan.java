package dev.meshkeep.history.rollback;

import dev.meshkeep.history.replay.Origin;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.PartnerPolicy;
import java.util.List;
import java.util.Optional;

/**
 * What it takes to put an entity, container or scope back as it was, with its cargo.
 *
 * @param partners the trades since that it would undo on one side only, and so duplicate or lose what was traded
 * @param partnersComplete false if the trades since that time are no longer all kept
 * @param included the partners that go back too, as was asked
 */
public record Plan(
        Origin origin, List<Step> steps, List<Partner> partners, boolean partnersComplete, List<String> included) {
    /** An atomic save in which an entity that is rolled back met one that is not. */
    public record Partner(String key, String with, String transaction, long at) {}

    /** Why it must not be carried out on these terms, if so. */
    public Optional<String> objection(PartnerPolicy policy) {
        if (policy == PartnerPolicy.IGNORE) return Optional.empty();
        if (!partnersComplete) {
            return Optional.of(
                    "the trades since that time are no longer all kept, so it may duplicate or lose items; to go on knowingly, pass --partners ignore");
        }
        for (Step step : steps) {
            if (step.action() == Step.Action.DELETE
                    && step.entity().getTypeName().equals(Limits.SEED_TYPE)) {
                return Optional.of(
                        ("%s was seeded since. It would be seeded again, and what has left it would be there twice;"
                                        + " choose a later time, or pass --partners ignore to go on knowingly")
                                .formatted(step.entity().getLocation().getContainer()));
            }
        }
        List<String> keys = partners.stream().map(Partner::with).distinct().toList();
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        ("it would undo trades on one side only, and so duplicate or lose items. The partners outside it are %s%s;"
                                        + " pass --partners include to roll them back too, or --partners ignore to go on knowingly")
                                .formatted(
                                        String.join(", ", keys.subList(0, Math.min(5, keys.size()))),
                                        keys.size() > 5 ? " and " + (keys.size() - 5) + " more" : ""));
    }
}
