package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.LeaseEpoch;
import dev.meshkeep.schemas.event.Report;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes leases: a new owner, the end of a drain, and retirement. */
final class Leases {
    /** A worker whose verdicts are later than this is waiting for the store, through no fault of its own. */
    private static final double KEEPING_UP_SECONDS = 1;

    private static final long MAX_STEP_NANOS = 500_000_000L;

    private final AssignmentTable table;
    private final Membership membership;
    private final OrchestratorSettings settings;

    Leases(AssignmentTable table, Membership membership, OrchestratorSettings settings) {
        this.table = table;
        this.membership = membership;
        this.settings = settings;
    }

    /** The first lease of a container. */
    void open(ContainerSpec spec, boolean authored, @Nullable IncarnationState owner, String reason) {
        table.write(new Lease(
                spec,
                table.leaseEpoch + 1,
                owner == null ? 0 : owner.incarnation,
                owner == null ? "" : owner.worker,
                0L,
                reason,
                "",
                authored,
                false));
    }

    /** Gives a container a new owner, or none. Whoever may still have entities in it drains it first. */
    void pass(LeaseState leaseState, @Nullable IncarnationState to, String reason) {
        Lease was = leaseState.lease;
        IncarnationState source = table.unfenced(was.getDrainingFrom());
        if (to != null && !(was.getWorker() + was.getFrom()).isEmpty()) table.totals.moves++;
        if (source == null) source = table.unfenced(was.getOwner());
        table.write(new Lease(
                was.getContainer(),
                table.leaseEpoch + 1,
                to == null ? 0 : to.incarnation,
                to == null ? "" : to.worker,
                source == null || source.equals(to) ? 0 : source.incarnation,
                reason,
                was.getOwner() == 0 ? was.getFrom() : was.getWorker(),
                was.getAuthored(),
                was.getSuspect()));
    }

    void restate(LeaseState leaseState, ContainerSpec spec, boolean authored, long drainingFrom) {
        Lease was = leaseState.lease;
        table.write(new Lease(
                spec,
                was.getEpoch(),
                was.getOwner(),
                was.getWorker(),
                drainingFrom,
                was.getReason(),
                was.getFrom(),
                authored,
                was.getSuspect()));
    }

    /** Begins to retire a container that is at rest, or removes one that nobody simulates. */
    void retire(LeaseState leaseState) {
        leaseState.wantedNanos = null;
        if (table.unfenced(leaseState.lease.getOwner()) != null) {
            pass(
                    leaseState,
                    null,
                    "nobody has wanted it for " + settings.idleTimeout().toSeconds() + " s");
        } else if (table.unfenced(leaseState.lease.getDrainingFrom()) == null) {
            remove(leaseState);
        }
    }

    private void remove(LeaseState leaseState) {
        LeaseEpoch highest = new LeaseEpoch(table.leaseEpoch);
        if (!highest.equals(table.find(Keys.LEASE_EPOCH, LeaseEpoch.class))) table.write(Keys.LEASE_EPOCH, highest);
        table.write(Keys.lease(leaseState.id), null);
    }

    /** Ends the drains that a worker reports as done. */
    void reported(IncarnationState incarnationState, Report report) {
        if (incarnationState.drains.isEmpty()) return;
        Set<String> unfinished = new HashSet<>(report.getDraining());
        Long earliestDone = null;
        for (LeaseState leaseState : List.copyOf(incarnationState.drains)) {
            if (leaseState.lease.getEpoch() > report.getLeaseEpochSeen() || unfinished.contains(leaseState.id))
                continue;
            if (earliestDone == null || leaseState.drainBeganNanos - earliestDone < 0)
                earliestDone = leaseState.drainBeganNanos;
            drained(leaseState);
        }
        if (earliestDone == null) return;
        // A worker with a long queue of drains is not stuck while it finishes those that came no later.
        for (LeaseState waiting : incarnationState.drains) {
            if (waiting.drainBeganNanos - earliestDone >= 0) waiting.drainSpentNanos = 0;
        }
    }

    /** Ends the drains of a fenced worker. */
    void fenced(IncarnationState incarnationState) {
        List.copyOf(incarnationState.drains).forEach(this::drained);
    }

    private void drained(LeaseState leaseState) {
        if (leaseState.lease.getOwner() == 0 && !leaseState.isNeeded()) {
            remove(leaseState);
        } else {
            restate(leaseState, leaseState.lease.getContainer(), leaseState.lease.getAuthored(), 0);
            table.unsettled = true;
        }
    }

    /** A drain's time runs between its worker's heartbeats, so neither an outage nor a pause here adds to it. */
    void heard(IncarnationState incarnationState) {
        if (incarnationState.report != null && incarnationState.report.getVerdictLagSeconds() > KEEPING_UP_SECONDS)
            return;
        long stepNanos = Math.min(table.nowNanos - incarnationState.heardNanos, MAX_STEP_NANOS);
        incarnationState.drains.forEach(leaseState ->
                leaseState.drainSpentNanos += Math.min(stepNanos, table.nowNanos - leaseState.drainBeganNanos));
    }

    void fenceStuckDrains() {
        long limitNanos = settings.drainTimeout().toNanos();
        for (IncarnationState incarnationState : List.copyOf(table.active.values())) {
            Optional<LeaseState> stuck = incarnationState.drains.stream()
                    .filter(leaseState -> leaseState.drainSpentNanos >= limitNanos)
                    .findFirst();
            if (stuck.isPresent()
                    && table.active.values().stream()
                            .anyMatch(other -> !other.equals(incarnationState) && other.canTake())) {
                membership.condemn(
                        incarnationState,
                        "it did not drain %s within %d s"
                                .formatted(
                                        stuck.get().id, settings.drainTimeout().toSeconds()),
                        false);
            }
        }
    }
}
