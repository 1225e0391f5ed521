package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.history.rollback.Plan;
import dev.meshkeep.history.rollback.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Remembers this instance's latest dry runs, so that a rollback can tell what it did otherwise. Safe on any thread. */
final class DryRuns {
    private static final int MAX_RUNS = 32;
    private static final int MAX_STEPS = 500_000;

    /** @param stateHash of the state that the step does away with; movement does not count, since it never stops */
    private record Foreseen(Step.Action action, int stateHash) {
        static Foreseen of(Step step) {
            return new Foreseen(
                    step.action(),
                    Objects.requireNonNullElse(step.replaced(), step.entity())
                            .getState()
                            .hashCode());
        }
    }

    private final Map<String, Map<String, Foreseen>> runs = new LinkedHashMap<>();

    /** Gives the name under which it is kept. */
    synchronized String remember(Plan plan) {
        String id = UUID.randomUUID().toString();
        runs.put(id, notable(plan).collect(Collectors.toMap(Step::key, Foreseen::of)));
        while (runs.size() > MAX_RUNS
                || runs.values().stream().mapToInt(Map::size).sum() > MAX_STEPS)
            runs.remove(runs.keySet().iterator().next());
        return id;
    }

    /** The steps in which a rollback differed from its dry run, if that is still known. */
    synchronized Optional<List<ObjectNode>> surprisesOf(Plan applied, String id) {
        Map<String, Foreseen> unmet = runs.remove(id);
        if (unmet == null) return Optional.empty();
        List<ObjectNode> surprises = new ArrayList<>();
        notable(applied).forEach(step -> {
            Foreseen foreseen = unmet.remove(step.key());
            if (Foreseen.of(step).equals(foreseen)) return;
            String why = foreseen == null ? "not in the dry run: " + step.detail() : "changed again after the dry run";
            surprises.add(StepViews.named(step.key(), step.action(), why));
        });
        new TreeSet<>(unmet.keySet())
                .forEach(key -> surprises.add(
                        StepViews.named(key, Step.Action.UNCHANGED, "in the dry run, and no longer needed")));
        return Optional.of(surprises);
    }

    private static Stream<Step> notable(Plan plan) {
        return plan.steps().stream().filter(step -> StepViews.Effect.of(step).compareTo(StepViews.Effect.MOVES) < 0);
    }
}
