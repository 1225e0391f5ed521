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
    /** A worker whose verdicts are later than this is waiting for the topology, through no fault of its own. */
    private static final double KEEPING_UP_SECONDS = 1;

    private static final long MAX_STEP_NANOS = 500_000_000L;

    private final AssignmentTable book;
    private final Membership membership;
    private final OrchestratorSettings settings;

    Leases(AssignmentTable book, Membership membership, OrchestratorSettings settings) {
        this.book = book;
        this.membership = membership;
        this.settings = settings;
    }

    /** The first lease of a container. */
    void open(ContainerSpec spec, boolean authored, @Nullable IncarnationState owner, String reason) {
        book.write(new Lease(
                spec,
                book.leaseEpoch + 1,
                owner == null ? 0 : owner.incarnation,
                owner == null ? "" : owner.worker,
                0L,
                reason,
                "",
                authored,
                false));
    }

    /** Gives a container a new owner, or none. Whoever may still have entities in it drains it first. */
    void pass(LeaseState tenure, @Nullable IncarnationState to, String reason) {
        Lease was = tenure.lease;
        IncarnationState source = book.unfenced(was.getDrainingFrom());
        if (to != null && !(was.getWorker() + was.getFrom()).isEmpty()) book.totals.moves++;
        if (source == null) source = book.unfenced(was.getOwner());
        book.write(new Lease(
                was.getContainer(),
                book.leaseEpoch + 1,
                to == null ? 0 : to.incarnation,
                to == null ? "" : to.worker,
                source == null || source.equals(to) ? 0 : source.incarnation,
                reason,
                was.getOwner() == 0 ? was.getFrom() : was.getWorker(),
                was.getAuthored(),
                was.getSuspect()));
    }

    void restate(LeaseState tenure, ContainerSpec spec, boolean authored, long drainingFrom) {
        Lease was = tenure.lease;
        book.write(new Lease(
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
    void retire(LeaseState tenure) {
        tenure.wantedNanos = null;
        if (book.unfenced(tenure.lease.getOwner()) != null) {
            pass(
                    tenure,
                    null,
                    "nobody has wanted it for " + settings.idleTimeout().toSeconds() + " s");
        } else if (book.unfenced(tenure.lease.getDrainingFrom()) == null) {
            remove(tenure);
        }
    }

    private void remove(LeaseState tenure) {
        LeaseEpoch highest = new LeaseEpoch(book.leaseEpoch);
        if (!highest.equals(book.find(Keys.LEASE_EPOCH, LeaseEpoch.class))) book.write(Keys.LEASE_EPOCH, highest);
        book.write(Keys.lease(tenure.id), null);
    }

    /** Ends the drains that a worker reports as done. */
    void reported(IncarnationState life, Report report) {
        if (life.drains.isEmpty()) return;
        Set<String> unfinished = new HashSet<>(report.getDraining());
        Long earliestDone = null;
        for (LeaseState tenure : List.copyOf(life.drains)) {
            if (tenure.lease.getEpoch() > report.getLeaseEpochSeen() || unfinished.contains(tenure.id)) continue;
            if (earliestDone == null || tenure.drainBeganNanos - earliestDone < 0)
                earliestDone = tenure.drainBeganNanos;
            drained(tenure);
        }
        if (earliestDone == null) return;
        // A worker with a long queue of drains is not stuck while it finishes those that came no later.
        for (LeaseState waiting : life.drains) {
            if (waiting.drainBeganNanos - earliestDone >= 0) waiting.drainSpentNanos = 0;
        }
    }

    /** Ends the drains of a fenced worker. */
    void fenced(IncarnationState life) {
        List.copyOf(life.drains).forEach(this::drained);
    }

    private void drained(LeaseState tenure) {
        if (tenure.lease.getOwner() == 0 && !tenure.isNeeded()) {
            remove(tenure);
        } else {
            restate(tenure, tenure.lease.getContainer(), tenure.lease.getAuthored(), 0);
            book.unsettled = true;
        }
    }

    /** A drain's time runs between its worker's heartbeats, so neither an outage nor a pause here adds to it. */
    void heard(IncarnationState life) {
        if (life.report != null && life.report.getVerdictLagSeconds() > KEEPING_UP_SECONDS) return;
        long stepNanos = Math.min(book.nowNanos - life.heardNanos, MAX_STEP_NANOS);
        life.drains.forEach(
                tenure -> tenure.drainSpentNanos += Math.min(stepNanos, book.nowNanos - tenure.drainBeganNanos));
    }

    void fenceStuckDrains() {
        long limitNanos = settings.drainTimeout().toNanos();
        for (IncarnationState life : List.copyOf(book.active.values())) {
            Optional<LeaseState> stuck = life.drains.stream()
                    .filter(tenure -> tenure.drainSpentNanos >= limitNanos)
                    .findFirst();
            if (stuck.isPresent()
                    && book.active.values().stream().anyMatch(other -> !other.equals(life) && other.canTake())) {
                membership.condemn(
                        life,
                        "it did not drain %s within %d s"
                                .formatted(
                                        stuck.get().id, settings.drainTimeout().toSeconds()),
                        false);
            }
        }
    }
}
