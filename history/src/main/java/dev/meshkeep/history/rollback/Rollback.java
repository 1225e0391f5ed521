package dev.meshkeep.history.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.EarlierWrites;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.schemas.event.ApplyRollback;
import dev.meshkeep.schemas.event.DecideRollback;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.LeadRollback;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.Paused;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Resume;
import dev.meshkeep.schemas.event.RollbackDecision;
import dev.meshkeep.schemas.event.RollbackOrder;
import dev.meshkeep.schemas.event.RollbackState;
import dev.meshkeep.schemas.event.Swept;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a rollback by two-phase commit. It pauses every key that the plan concerns, stages each new version beside
 * its key, decides on partition 0, applies everywhere, and only then resumes anywhere.
 *
 * <p>Whoever finds the order unfinished fences the one who led it, and goes on. Before the decision nothing has changed, so
 * it plans again; after it, all that is left to do is in the partitions.
 */
public final class Rollback {
    static final int HOME = 0;

    private static final Duration ASK_AGAIN_AFTER = Duration.ofMillis(50);
    private static final int MAX_ASKS = 1_200;
    private static final int PLANS_WITH_LATE_COMERS = 3;
    private static final int MAX_PLANS = 50;

    /**
     * How a rollback ended.
     *
     * @param plan what was decided on, unless an earlier leader did that */
    public record Outcome(boolean applied, String whyNot, Optional<Plan> plan) {}

    private final RollbackOrder order;
    private final long self;
    private final int partitions;
    private final Supplier<Planner> planners;
    private final Runnable onApplied;
    private final Set<String> stopped = new HashSet<>();
    private @Nullable Plan plan;

    /**
     * @param self the sender of its requests, which nothing else may use, since a successor fences it
     * @param planners gives the same planner each time. It is not asked once the rollback is decided.
     * @param onApplied runs before play resumes
     */
    public Rollback(RollbackOrder order, long self, int partitions, Supplier<Planner> planners, Runnable onApplied) {
        this.order = order;
        this.self = self;
        this.partitions = partitions;
        this.planners = planners;
        this.onApplied = onApplied;
    }

    public static Procedure<RollbackState> look(RollbackOrder order) {
        return state(signOfLife(order));
    }

    /** From anyone but the leader, it only asks how the rollback stands. */
    static LeadRollback signOfLife(RollbackOrder order) {
        return new LeadRollback(order.getId(), -1L);
    }

    /**
     * Takes the lead and goes on to the end. It throws {@link UnavailableException} if another has taken over.
     *
     * @param previous the leader so far, or 0
     */
    public Procedure<Outcome> takeOverFrom(long previous) {
        Procedure<List<Object>> fenced =
                previous == 0 ? Procedure.done(List.of()) : Procedure.askEach(partitions, new Fence(previous));
        return fenced.then(acks -> state(new LeadRollback(order.getId(), previous)))
                .then(state -> {
                    if (state.getLeader() != self) throw takenOver();
                    return state.getDecision() == RollbackDecision.OPEN ? plan(1) : Procedure.done(state);
                })
                .then(this::finish);
    }

    private Procedure<RollbackState> plan(int number) {
        if (number > MAX_PLANS)
            return decide("ever more entities are drawn into it; try again when the world is quieter");
        return EarlierWrites.await(partitions).then(finished -> {
            if (!finished) return decide(EarlierWrites.UNFINISHED);
            Planner.Attempt attempt;
            try {
                attempt = planners.get().attempt(stopped::contains, number <= PLANS_WITH_LATE_COMERS);
            } catch (IllegalArgumentException refused) {
                return decide(String.valueOf(refused.getMessage()));
            }
            if (attempt instanceof Planner.StopFirst first) return stop(List.copyOf(first.keys()), number, 1);
            Plan complete = ((Planner.Complete) attempt).plan();
            plan = complete;
            return complete.objection(order.getPartners()).map(this::decide).orElseGet(() -> stage(complete));
        });
    }

    private Procedure<RollbackState> stop(List<String> keys, int planNumber, int asks) {
        return Procedure.ask(keys.stream()
                        .map(key -> Ask.of(key, new Pause(order.getId(), null)))
                        .toList())
                .then(answers -> {
                    List<String> running = new ArrayList<>();
                    for (int i = 0; i < keys.size(); i++) {
                        if (answers.get(i) instanceof Refused refused && refused.getCause() == Refusal.HELD) {
                            return decide("another rollback has " + keys.get(i));
                        }
                        (expect(Paused.class, answers.get(i)).getStopped() ? stopped : running).add(keys.get(i));
                    }
                    if (running.isEmpty()) return plan(planNumber + 1);
                    if (asks == MAX_ASKS) return decide("a worker did not let go of " + running.get(0));
                    return Procedure.after(ASK_AGAIN_AFTER, () -> stop(running, planNumber, asks + 1));
                });
    }

    private Procedure<RollbackState> stage(Plan complete) {
        String reason =
                Version.ROLLBACK_REASON + Instant.ofEpochMilli(complete.origin().asOf());
        List<Step> writes =
                complete.steps().stream().filter(step -> step.action().writes()).toList();
        return Procedure.ask(writes.stream()
                        .map(step -> Ask.of(
                                step.key(),
                                new Pause(
                                        order.getId(),
                                        Edit.newBuilder()
                                                .setEntity(step.action() == Step.Action.DELETE ? null : step.entity())
                                                .setSavedBy(order.getBy())
                                                .setReason(reason)
                                                .build())))
                        .toList())
                .then(answers -> {
                    for (int i = 0; i < writes.size(); i++) {
                        if (answers.get(i) instanceof Refused refused && refused.getCause() == Refusal.INVALID) {
                            return decide("%s cannot be stored as it was: %s"
                                    .formatted(writes.get(i).key(), refused.getDetail()));
                        }
                        expect(Paused.class, answers.get(i));
                    }
                    return decide("");
                });
    }

    /** Commits, unless there is a reason not to. */
    private Procedure<RollbackState> decide(String whyNot) {
        return state(new DecideRollback(order.getId(), whyNot));
    }

    private Procedure<Outcome> finish(RollbackState state) {
        boolean commits = state.getDecision() == RollbackDecision.COMMITTED;
        Procedure<Boolean> applied = commits
                ? sweep(after -> new ApplyRollback(order.getId(), state.getDecidedBy(), after))
                : Procedure.done(true);
        return applied.then(done -> {
                    if (commits) onApplied.run();
                    return sweep(after -> new Resume(order.getId(), after));
                })
                .then(done -> Procedure.done(new Outcome(commits, state.getWhyNot(), Optional.ofNullable(plan))));
    }

    private Procedure<Boolean> sweep(Function<String, Object> pageAfter) {
        return sweep(
                IntStream.range(0, partitions)
                        .mapToObj(partition -> Ask.of(partition, pageAfter.apply("")))
                        .toList(),
                pageAfter);
    }

    private Procedure<Boolean> sweep(List<Ask> pages, Function<String, Object> pageAfter) {
        return pages.isEmpty()
                ? Procedure.done(true)
                : Procedure.ask(pages).then(answers -> {
                    List<Ask> next = new ArrayList<>();
                    for (int i = 0; i < pages.size(); i++) {
                        String after = expect(Swept.class, answers.get(i)).getAfter();
                        if (!after.isEmpty()) next.add(Ask.of(pages.get(i).partition(), pageAfter.apply(after)));
                    }
                    return sweep(next, pageAfter);
                });
    }

    private static Procedure<RollbackState> state(Object request) {
        return Procedure.ask(Ask.of(HOME, request)).then(answer -> Procedure.done(expect(RollbackState.class, answer)));
    }

    private static <T> T expect(Class<T> type, Object answer) {
        if (answer instanceof Refused refused) {
            throw refused.getCause() == Refusal.FENCED ? takenOver() : new UnavailableException(refused.getDetail());
        }
        return type.cast(answer);
    }

    private static UnavailableException takenOver() {
        return new UnavailableException("another instance has taken it over");
    }
}
