package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.history.replay.Selection;
import dev.meshkeep.schemas.event.PartnerPolicy;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares then with now, as often as it is asked. It changes nothing. */
public final class Planner {
    /** The plan if all that it concerns stands still, or else the keys that must stop before it is tried again. */
    sealed interface Attempt {}

    record Complete(Plan plan) implements Attempt {}

    record StopFirst(Set<String> keys) implements Attempt {}

    private final Selection selection;
    private final PartnerPolicy policy;
    private final RestorePoint earlier;
    private final WorldReader reader;
    private final Set<String> included = new TreeSet<>();

    public Planner(Selection selection, PartnerPolicy policy, RestorePoint earlier, WorldReader reader) {
        this.selection = selection;
        this.policy = policy;
        this.earlier = earlier;
        this.reader = reader;
    }

    /** What a rollback would do now. Play goes on, so the real one may differ. */
    public Plan dryRun() {
        Affected affected = affected(key -> true);
        Partners partners = foreseenPartners(affected);
        if (includes(partners)) {
            affected = affected(key -> true);
            partners = foreseenPartners(affected);
        }
        return planOf(affected, partners, new MessageSteps(partners.messages, affected.steps, earlier));
    }

    /**
     * @param takesLateComers false to leave alone what has entered the selection since play stopped, unless it has traded
     *     with what goes back. Otherwise a steady stream of visitors would keep the plan from ever being complete.
     */
    Attempt attempt(Predicate<String> isStopped, boolean takesLateComers) {
        Affected affected = affected(takesLateComers ? key -> true : isStopped);
        Set<String> running = Stream.of(affected.steps.keySet(), affected.outerCarriers, named())
                .flatMap(Set::stream)
                .filter(isStopped.negate())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!running.isEmpty()) return new StopFirst(running);

        Partners partners = partnersOf(
                affected, key -> earlier.had(key) || affected.now(key).isPresent());
        partners.keys.stream().filter(affected.passedOver::contains).forEach(running::add);
        boolean mayHaveMore = partners.keys.isEmpty() && !partners.isClosed();
        if (!running.isEmpty() || includes(partners) || mayHaveMore) return new StopFirst(running);
        MessageSteps messages = new MessageSteps(partners.messages, affected.steps, earlier);
        Plan plan = planOf(affected, partners, messages);
        // Recipients outside are not disturbed for a plan that will be refused.
        if (plan.objection(policy).isPresent()) return new Complete(plan);
        // Only without a courier does such a one stop, and the next worker to join would carry it off.
        if (messages.returning.stream().anyMatch(isStopped))
            throw new IllegalArgumentException(
                    "a message is on its way back, and no worker runs to carry it; start one");
        messages.mustStop.stream().filter(isStopped.negate()).forEach(running::add);
        return running.isEmpty() ? new Complete(plan) : new StopFirst(running);
    }

    private Affected affected(Predicate<String> admits) {
        Affected affected;
        do {
            affected = new Affected(selection, named(), admits, earlier, reader);
        } while (includesLostCarriers(affected));
        return affected;
    }

    private Set<String> named() {
        Set<String> named = new TreeSet<>(included);
        if (selection.kind() == Selection.Kind.ENTITY) named.add(selection.name());
        return named;
    }

    /** What was spawned in the selection after it was read would be deleted with the rest, and is no partner. */
    private Partners foreseenPartners(Affected affected) {
        return partnersOf(
                affected,
                key -> earlier.had(key)
                        || affected.steps.containsKey(key)
                        || affected.now(key)
                                .filter(entity -> !selection.names(key, entity.getLocation())
                                        && !affected.steps.containsKey(
                                                entity.getLocation().getCarrier()))
                                .isPresent());
    }

    private Partners partnersOf(Affected affected, Predicate<String> exists) {
        return new Partners(affected.steps, earlier.trades(), exists, policy == PartnerPolicy.INCLUDE);
    }

    private boolean includes(Partners partners) {
        return policy == PartnerPolicy.INCLUDE && included.addAll(partners.keys);
    }

    private Plan planOf(Affected affected, Partners partners, MessageSteps messages) {
        return new Plan(
                earlier.origin(),
                Stream.concat(affected.steps.values().stream(), messages.steps.stream())
                        .sorted(Comparator.comparing(Step::action))
                        .toList(),
                policy == PartnerPolicy.INCLUDE
                        ? List.of()
                        : partners.trades.values().stream()
                                .sorted(Comparator.comparingLong(Plan.Partner::at))
                                .toList(),
                earlier.knowsEveryTrade(),
                List.copyOf(included));
    }

    /** An entity that was aboard something which cannot take it back brings that along, or else the plan is refused. */
    private boolean includesLostCarriers(Affected affected) {
        Set<String> carriers = new HashSet<>();

        for (Step step : affected.steps.values()) {
            String carrier = step.entity().getLocation().getCarrier();
            Step outer = affected.steps.get(carrier);
            boolean isSettled = carrier.isEmpty()
                    || step.action() == Step.Action.LEAVE
                    || (outer != null && outer.action().turnsBack());
            if (isSettled) continue;
            try {
                affected.checkCarriers(step.key());
            } catch (IllegalArgumentException lost) {
                if (policy != PartnerPolicy.INCLUDE || included.contains(carrier)) throw lost;
                carriers.add(carrier);
            }
        }
        return included.addAll(carriers);
    }
}
