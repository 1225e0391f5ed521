package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Autoscaler;
import dev.meshkeep.orchestrator.planner.Bundles;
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

    private final AssignmentTable table;
    private final Membership membership;
    private final Leases leases;
    private final Cohesion cohesion;
    final Eligibility eligibility;
    private final Planner planner;
    private final Autoscaler autoscaler;
    private long plannedNanos;
    private long scaledNanos;

    Plan plan = NO_PLAN;
    /** As of the last plan. */
    Bundles bundles = new Bundles(new Snapshot(List.of(), List.of(), List.of(), List.of()));

    @Nullable
    ScaleDecision scale;

    PlanExecutor(
            AssignmentTable table,
            Membership membership,
            Leases leases,
            Cohesion cohesion,
            OrchestratorSettings settings) {
        this.table = table;
        this.membership = membership;
        this.leases = leases;
        this.cohesion = cohesion;
        eligibility = new Eligibility(table);
        planner = new Planner(settings.planner());
        autoscaler = new Autoscaler(planner, settings.minWorkers(), settings.maxWorkers(), settings.scalePatience());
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
        if (!afterDeath && !isDue(table.unsettled ? SOON_NANOS : ROUTINE_NANOS)) return;
        boolean gathering = isGathering();
        if (gathering && !afterDeath) return;
        table.unsettled = gathering;
        if (!gathering) {
            think();
            // Until the dying are dealt again, the planner sees only part of the load.
            boolean calm = informed && table.dying.isEmpty();
            plan.moves().forEach(move -> start(move, calm));
            publishScale();
        }
        if (afterDeath) disownOrphans();
    }

    private boolean isDue(long intervalNanos) {
        return scale == null
                || table.nowNanos - plannedNanos
                        >= Math.max(intervalNanos, REST_NANOS_PER_CONTAINER * table.leaseStates.size());
    }

    private boolean isGathering() {
        return table.nowNanos - membership.lastJoinNanos < GATHERING_PAUSE_NANOS
                && table.nowNanos - membership.firstJoinNanos < MAX_GATHERING_NANOS
                && table.active.values().stream()
                        .allMatch(incarnationState -> incarnationState.owns.isEmpty() && incarnationState.reports < 5);
    }

    private void think() {
        Snapshot mesh = Snapshots.of(table, cohesion, table.nowNanos);
        bundles = new Bundles(mesh);
        Snapshot snapshot = eligibility.constrain(mesh);
        Plan previous = plan;
        plan = planner.plan(snapshot, previous);
        if (eligibility.objectsTo(plan)) {
            snapshot = eligibility.constrain(mesh);
            plan = planner.plan(snapshot, previous);
        }
        plannedNanos = table.nowNanos;
        boolean placing = plan.moves().stream().anyMatch(move -> move.kind() == Move.Kind.ORPHAN);
        if (scale == null || (!placing && table.nowNanos - scaledNanos >= ROUTINE_NANOS)) {
            scale = autoscaler.decide(
                    snapshot, plan, scale == null ? ScaleDecision.Trend.NONE : scale.trend(), table.nowNanos);
            scaledNanos = table.nowNanos;
        }
    }

    private void start(Move move, boolean calm) {
        LeaseState leaseState = Objects.requireNonNull(table.leaseStates.get(move.container()));
        IncarnationState to = Objects.requireNonNull(table.active.get(move.to()));
        if (move.kind() == Move.Kind.ORPHAN) {
            if (!to.canTake()) to = standIn();
            if (to != null && !eligibility.allows(to, leaseState))
                to = eligibility.best(leaseState).orElse(null);
            if (to != null)
                leases.pass(
                        leaseState, to, to.worker.equals(move.to()) ? move.reason() : "no other worker can take it");
        } else if (calm && to.canTake() && !leaseState.isDraining() && eligibility.allows(to, leaseState)) {
            leases.pass(leaseState, to, move.reason());
        }
    }

    /** With no open worker the planner falls back on any, even one that is silent or leaving. */
    private @Nullable IncarnationState standIn() {
        return table.active.values().stream()
                .filter(IncarnationState::canTake)
                .findFirst()
                .orElse(null);
    }

    /** No lease goes on naming a fenced owner. */
    private void disownOrphans() {
        for (LeaseState leaseState : List.copyOf(table.leaseStates.values())) {
            if (leaseState.lease.getOwner() != 0 && table.unfenced(leaseState.lease.getOwner()) == null)
                leases.pass(leaseState, null, whyUnowned(leaseState));
        }
    }

    private String whyUnowned(LeaseState leaseState) {
        if (table.has(Keys.PARKED + leaseState.id)) return "it is parked";
        return leaseState.unreadSinceNanos == null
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
        Scaling was = table.find(Keys.SCALE, Scaling.class);
        boolean same = was != null
                && was.getAction().equals(event.getAction())
                && was.getDesiredWorkers() == event.getDesiredWorkers()
                && was.getBlockedBy().equals(event.getBlockedBy())
                && was.getBlockedCause().equals(event.getBlockedCause());
        if (!same) table.write(Keys.SCALE, event);
    }
}
