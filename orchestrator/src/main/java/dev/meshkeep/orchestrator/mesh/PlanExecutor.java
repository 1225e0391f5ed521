package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Autoscaler;
import dev.meshkeep.orchestrator.planner.Move;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.Saturation;
import dev.meshkeep.orchestrator.planner.ScaleDecision;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.event.Scaling;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks the planner when it is time, and turns its moves into leases. */
final class PlanExecutor {
    /** A mesh that nobody simulates yet is dealt once no worker has joined for this long. */
    static final long GATHERING_PAUSE_NANOS = 700_000_000L;

    private static final long MAX_GATHERING_NANOS = 3_000_000_000L;
    private static final long ROUTINE_NANOS = 1_000_000_000L;
    private static final long SOON_NANOS = 20_000_000L;
    /** Several times what a plan takes for each container, so that planning leaves time to listen. */
    private static final long REST_NANOS_PER_CONTAINER = 10_000;

    private static final Plan NO_PLAN = new Plan(List.of(), List.of(), List.of(), List.of(), List.of());

    private final AssignmentTable book;
    private final Membership membership;
    private final Leases leases;
    private final Cohesion cohesion;
    private final Eligibility eligibility;
    private final Planner planner;
    private final Autoscaler autoscaler;
    private long plannedNanos;
    private long scaledNanos;

    Plan plan = NO_PLAN;

    @Nullable
    ScaleDecision scale;

    PlanExecutor(AssignmentTable book, Membership membership, Leases leases, Cohesion cohesion, OrchestratorSettings settings) {
        this.book = book;
        this.membership = membership;
        this.leases = leases;
        this.cohesion = cohesion;
        eligibility = new Eligibility(book);
        planner = new Planner(settings.planner());
        autoscaler = new Autoscaler(planner, settings.minWorkers(), settings.maxWorkers());
    }

    /** A standby plans too, to show the same reports, and moves nothing. */
    void observe() {
        if (isDue(ROUTINE_NANOS)) think();
    }

    /**
     * @param afterDeath a fence has just ended, so there is no time to lose
     * @param informed every worker's holds and groups are known
     */
    void deal(boolean afterDeath, boolean informed) {
        if (!afterDeath && !isDue(book.unsettled ? SOON_NANOS : ROUTINE_NANOS)) return;
        boolean gathering = isGathering();
        if (gathering && !afterDeath) return;
        book.unsettled = gathering;
        if (!gathering) {
            think();
            // Until the dying are dealt again, the planner sees only part of the load.
            boolean calm = informed && book.dying.isEmpty();
            plan.moves().forEach(move -> start(move, calm));
            publishScale();
        }
        if (afterDeath) disownOrphans();
    }

    private boolean isDue(long intervalNanos) {
        return scale == null
                || book.nowNanos - plannedNanos
                        >= Math.max(intervalNanos, REST_NANOS_PER_CONTAINER * book.tenures.size());
    }

    private boolean isGathering() {
        return book.nowNanos - membership.lastJoinNanos < GATHERING_PAUSE_NANOS
                && book.nowNanos - membership.firstJoinNanos < MAX_GATHERING_NANOS
                && book.active.values().stream().allMatch(life -> life.owns.isEmpty() && life.reports < 5);
    }

    private void think() {
        Snapshot mesh = Snapshots.of(book, cohesion, book.nowNanos);
        Snapshot snapshot = eligibility.constrain(mesh);
        Plan previous = plan;
        plan = planner.plan(snapshot, previous);
        if (eligibility.objectsTo(plan)) {
            snapshot = eligibility.constrain(mesh);
            plan = planner.plan(snapshot, previous);
        }
        plannedNanos = book.nowNanos;
        boolean placing = plan.moves().stream().anyMatch(move -> move.kind() == Move.Kind.ORPHAN);
        if (scale == null || (!placing && book.nowNanos - scaledNanos >= ROUTINE_NANOS)) {
            scale = autoscaler.decide(
                    snapshot, plan, scale == null ? ScaleDecision.Trend.NONE : scale.trend(), book.nowNanos);
            scaledNanos = book.nowNanos;
        }
    }

    private void start(Move move, boolean calm) {
        LeaseState tenure = Objects.requireNonNull(book.tenures.get(move.container()));
        IncarnationState to = Objects.requireNonNull(book.active.get(move.to()));
        if (move.kind() == Move.Kind.ORPHAN) {
            if (!to.canTake()) to = standIn();
            if (to != null && !eligibility.allows(to, tenure))
                to = eligibility.best(tenure).orElse(null);
            if (to != null)
                leases.pass(tenure, to, to.worker.equals(move.to()) ? move.reason() : "no other worker can take it");
        } else if (calm && to.canTake() && !tenure.isDraining() && eligibility.allows(to, tenure)) {
            leases.pass(tenure, to, move.reason());
        }
    }

    /** With no open worker the planner falls back on any, even one that is silent or leaving. */
    private @Nullable IncarnationState standIn() {
        return book.active.values().stream().filter(IncarnationState::canTake).findFirst().orElse(null);
    }

    /** No lease goes on naming a fenced owner. */
    private void disownOrphans() {
        for (LeaseState tenure : List.copyOf(book.tenures.values())) {
            if (tenure.lease.getOwner() != 0 && book.unfenced(tenure.lease.getOwner()) == null)
                leases.pass(tenure, null, whyUnowned(tenure));
        }
    }

    private String whyUnowned(LeaseState tenure) {
        if (book.has(Keys.PARKED + tenure.id)) return "it is parked";
        return tenure.unreadSinceNanos == null
                ? "it waits for a worker"
                : "it waits for a worker whose build can read it";
    }

    private void publishScale() {
        ScaleDecision now = Objects.requireNonNull(scale);
        Saturation blocked = now.blocked();
        Scaling event = new Scaling(
                now.action().label(),
                now.desiredWorkers(),
                now.peak(),
                now.mean(),
                now.reason(),
                Objects.requireNonNullElse(now.retire(), ""),
                blocked == null ? "" : blocked.container(),
                blocked == null ? "" : blocked.cause().label());
        Scaling was = book.find(Keys.SCALE, Scaling.class);
        boolean same = was != null
                && was.getAction().equals(event.getAction())
                && was.getDesiredWorkers() == event.getDesiredWorkers()
                && was.getBlockedBy().equals(event.getBlockedBy())
                && was.getBlockedCause().equals(event.getBlockedCause());
        if (!same) book.write(Keys.SCALE, event);
    }
}
