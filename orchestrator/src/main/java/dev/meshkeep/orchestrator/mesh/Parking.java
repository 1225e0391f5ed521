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
    private final AssignmentTable book;

    Parking(AssignmentTable book) {
        this.book = book;
    }

    List<Parked> parked() {
        return book.under(Keys.PARKED, Parked.class);
    }

    /** A worker's process is gone, and not by its own wish. */
    void died(IncarnationState life, String reason) {
        Report report = life.lastWords();
        if (report == null) return;
        List<LeaseState> unproven = report.getUnproven().stream()
                .distinct()
                .map(book.tenures::get)
                .filter(tenure -> life.owns.contains(tenure) && tenure.lease.getEpoch() <= report.getLeaseEpochSeen())
                .toList();
        List<LeaseState> onTrial =
                unproven.stream().filter(tenure -> tenure.lease.getSuspect()).toList();
        if (onTrial.size() == 1) park(onTrial.get(0), life, reason);
        unproven.forEach(tenure -> setSuspect(tenure, true));
    }

    void reported(IncarnationState life, Report report) {
        Set<String> unproven = new HashSet<>(report.getUnproven());
        for (LeaseState tenure :
                life.owns.stream().filter(owned -> owned.lease.getSuspect()).toList()) {
            if (life.hasRestored(tenure) && !unproven.contains(tenure.id)) setSuspect(tenure, false);
        }
    }

    /** A new build may have the fix, and a process that joins again was only paused or cut off. */
    void joining(Heartbeat heartbeat) {
        for (Parked parked : parked()) {
            if (!parked.getBuilds().contains(heartbeat.getBuild())
                    || parked.getIncarnation() == heartbeat.getPredecessor()) {
                book.write(Keys.PARKED + parked.getContainer(), null);
            }
        }
    }

    private void park(LeaseState tenure, IncarnationState life, String reason) {
        List<String> builds = Stream.concat(book.active.values().stream(), book.dying.stream())
                .map(member -> member.member.getBuild())
                .distinct()
                .toList();
        String why = "two workers died while they restored it, or just after; the second was %s (%s)"
                .formatted(life.worker, reason);
        book.write(Keys.PARKED + tenure.id, new Parked(tenure.id, why, life.incarnation, builds));
    }

    private void setSuspect(LeaseState tenure, boolean suspect) {
        Lease was = tenure.lease;
        if (was.getSuspect() == suspect) return;
        book.write(new Lease(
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
