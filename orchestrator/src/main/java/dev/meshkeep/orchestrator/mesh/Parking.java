package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Parked;
import dev.meshkeep.schemas.event.Report;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps one container from ending worker after worker. One that is unproven when its owner dies becomes a suspect, which
 * the next owner restores by itself. If that worker dies then too, the container is parked.
 */
final class Parking {
    private final AssignmentTable table;

    Parking(AssignmentTable table) {
        this.table = table;
    }

    List<Parked> parked() {
        return table.under(Keys.PARKED, Parked.class);
    }

    /** A worker's process is gone, and not by its own wish. */
    void died(IncarnationState incarnationState, String reason) {
        Report report = incarnationState.lastWords();
        if (report == null) return;
        List<LeaseState> unproven = report.getUnproven().stream()
                .distinct()
                .map(table.leaseStates::get)
                .filter(leaseState -> incarnationState.owns.contains(leaseState)
                        && leaseState.lease.getEpoch() <= report.getLeaseEpochSeen())
                .toList();
        List<LeaseState> onTrial = unproven.stream()
                .filter(leaseState -> leaseState.lease.getSuspect())
                .toList();
        if (onTrial.size() == 1) park(onTrial.get(0), incarnationState, reason);
        unproven.forEach(leaseState -> setSuspect(leaseState, true));
    }

    void reported(IncarnationState incarnationState, Report report) {
        Set<String> unproven = new HashSet<>(report.getUnproven());
        for (LeaseState leaseState : incarnationState.owns.stream()
                .filter(owned -> owned.lease.getSuspect())
                .toList()) {
            if (incarnationState.hasRestored(leaseState) && !unproven.contains(leaseState.id))
                setSuspect(leaseState, false);
        }
    }

    /** A new build may have the fix, and a process that joins again was only paused or cut off. */
    void joining(Heartbeat heartbeat) {
        for (Parked parked : parked()) {
            if (!parked.getBuilds().contains(heartbeat.getBuild())
                    || parked.getIncarnation() == heartbeat.getPredecessor()) {
                table.write(Keys.PARKED + parked.getContainer(), null);
            }
        }
    }

    private void park(LeaseState leaseState, IncarnationState incarnationState, String reason) {
        List<String> builds = Stream.concat(table.active.values().stream(), table.dying.stream())
                .map(member -> member.member.getBuild())
                .distinct()
                .toList();
        String why = "two workers died while they restored it, or just after; the second was %s (%s)"
                .formatted(incarnationState.worker, reason);
        table.write(Keys.PARKED + leaseState.id, new Parked(leaseState.id, why, incarnationState.incarnation, builds));
    }

    private void setSuspect(LeaseState leaseState, boolean suspect) {
        Lease was = leaseState.lease;
        if (was.getSuspect() == suspect) return;
        table.write(new Lease(
                was.getContainer(),
                was.getEpoch(),
                was.getOwner(),
                was.getWorker(),
                was.getDrainingFrom(),
                was.getReason(),
                was.getFrom(),
                was.getAuthored(),
                suspect));
    }
}
