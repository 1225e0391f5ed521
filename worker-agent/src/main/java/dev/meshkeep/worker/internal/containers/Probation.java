package dev.meshkeep.worker.internal.containers;

import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.link.Link;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes it clear which container is to blame if this process dies. A container is unproven from the start of its restore
 * until a second after the end. Suspects, which were unproven when an earlier worker died, take turns.
 */
public final class Probation {
    private static final long PROOF_NANOS = 1_000_000_000L;

    /** On a worker that gains chunks all the time, a suspect waits no longer than this for the others' proof. */
    private static final long MAX_WAIT_NANOS = 3_000_000_000L;

    /** More suspects than this share their turns, and the blame then takes a further death to narrow. */
    private static final int MAX_TURNS = 10;

    private final long incarnation;
    private final FrameClock clock;
    private final ReportTrigger reportTrigger;
    private final LeaseTable leaseTable;
    private final Link link;
    private final Directory directory;
    private final Set<LeasedContainer> unproven = new LinkedHashSet<>();
    private final Set<String> waiting = new LinkedHashSet<>();

    /** The suspects whose turn it is. They start once the orchestrator can know so. */
    private final Set<String> onTrial = new LinkedHashSet<>();

    private final long admittedNanos;
    private long waitingSinceNanos;
    private @Nullable Long announcedNanos;
    private boolean started;
    private int turnsTaken;

    public Probation(
            long incarnation,
            FrameClock clock,
            ReportTrigger reportTrigger,
            LeaseTable leaseTable,
            Link link,
            Directory directory) {
        this.incarnation = incarnation;
        this.clock = clock;
        this.reportTrigger = reportTrigger;
        this.leaseTable = leaseTable;
        this.link = link;
        this.directory = directory;
        admittedNanos = clock.nowNanos();
    }

    /** Whether a lease may be taken up now. If not, {@link #run} names it when it may. */
    boolean admits(Lease lease) {
        String id = lease.getContainer().getId();
        if (!lease.getSuspect() || (started && onTrial.contains(id))) return true;
        if (waiting.isEmpty()) waitingSinceNanos = clock.nowNanos();
        if (!onTrial.contains(id)) waiting.add(id);
        return false;
    }

    void watch(LeasedContainer container) {
        unproven.add(container);
        reportTrigger.reportSoon();
    }

    /** The suspects that it has not begun to restore. */
    public List<String> notStarted() {
        return Stream.concat(waiting.stream(), started ? Stream.empty() : onTrial.stream())
                .toList();
    }

    /** For a report that is about to be sent. */
    public List<String> announceUnproven() {
        if (announcedNanos == null && !onTrial.isEmpty()) announcedNanos = clock.exactNanos();
        return Stream.concat(unproven.stream().map(LeasedContainer::id), onTrial.stream())
                .distinct()
                .toList();
    }

    /** Returns the containers whose leases are to be taken up now. */
    public List<String> run() {
        if (!unproven.isEmpty() && unproven.removeIf(this::isCleared)) reportTrigger.reportSoon();
        if (waiting.isEmpty() && onTrial.isEmpty()) return List.of();
        waiting.removeIf(id -> !isOwn(id));
        if (onTrial.isEmpty()) {
            beginTurn();
        } else if (!started) {
            started = announcedNanos != null && link.lastContactNanos() - announcedNanos > 0;
            if (started) return List.copyOf(onTrial);
        } else if (unproven.stream().noneMatch(container -> onTrial.contains(container.id()))) {
            onTrial.clear();
            reportTrigger.reportSoon();
        }
        return List.of();
    }

    private void beginTurn() {
        // A process that dies at its start whatever it is given must not get that far.
        boolean hasLived = clock.nowNanos() - admittedNanos >= PROOF_NANOS;
        if (!hasLived || (!unproven.isEmpty() && clock.nowNanos() - waitingSinceNanos < MAX_WAIT_NANOS)) return;
        int turnsLeft = Math.max(1, MAX_TURNS - turnsTaken);
        waiting.stream().limit((waiting.size() + turnsLeft - 1) / turnsLeft).forEach(onTrial::add);
        waiting.removeAll(onTrial);
        turnsTaken = waiting.isEmpty() ? 0 : turnsTaken + 1;
        announcedNanos = null;
        started = false;
        reportTrigger.reportSoon();
    }

    /** An empty container has nothing in it that could strike later. */
    private boolean isCleared(LeasedContainer container) {
        if (!container.isLeased()) return true;
        return container.isReady()
                && (!container.hasRecords() || clock.nowNanos() - container.readyNanos() >= PROOF_NANOS);
    }

    private boolean isOwn(String id) {
        Lease lease = directory.lease(id);
        return lease != null && lease.getOwner() == incarnation && !leaseTable.has(id);
    }
}
