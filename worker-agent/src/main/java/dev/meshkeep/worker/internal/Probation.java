package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Lease;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes it clear which container is to blame if this process dies. A container is unproven from the start of its restore
 * until a second after the end. Suspects, which were unproven when an earlier worker died, take turns.
 */
final class Probation {
    private static final long PROOF_NANOS = 1_000_000_000L;

    /** On a worker that gains chunks all the time, a suspect waits no longer than this for the others' proof. */
    private static final long MAX_WAIT_NANOS = 3_000_000_000L;

    /** More suspects than this share their turns, and the blame then takes a further death to narrow. */
    private static final int MAX_TURNS = 10;

    private final Life life;
    private final Set<LeasedContainer> unproven = new LinkedHashSet<>();
    private final Set<String> waiting = new LinkedHashSet<>();

    /** The suspects whose turn it is. They start once the orchestrator can know so. */
    private final Set<String> onTrial = new LinkedHashSet<>();

    private final long admittedNanos;
    private long waitingSinceNanos;
    private @Nullable Long announcedNanos;
    private boolean started;
    private int turnsTaken;

    Probation(Life life) {
        this.life = life;
        admittedNanos = life.nowNanos;
    }

    /** Whether a lease may be taken up now. If not, the leases hear of it again when it may. */
    boolean admits(Lease lease) {
        String id = lease.getContainer().getId();
        if (!lease.getSuspect() || (started && onTrial.contains(id))) return true;
        if (waiting.isEmpty()) waitingSinceNanos = life.nowNanos;
        if (!onTrial.contains(id)) waiting.add(id);
        return false;
    }

    void watch(LeasedContainer container) {
        unproven.add(container);
        life.reporter.reportSoon();
    }

    /** The suspects that it has not begun to restore. */
    List<String> notStarted() {
        return Stream.concat(waiting.stream(), started ? Stream.empty() : onTrial.stream())
                .toList();
    }

    /** For a report that is about to be sent. */
    List<String> announceUnproven() {
        if (announcedNanos == null && !onTrial.isEmpty()) announcedNanos = life.network.nanoTime();
        return Stream.concat(unproven.stream().map(LeasedContainer::id), onTrial.stream())
                .distinct()
                .toList();
    }

    void run() {
        if (!unproven.isEmpty() && unproven.removeIf(this::isCleared)) life.reporter.reportSoon();
        if (waiting.isEmpty() && onTrial.isEmpty()) return;
        waiting.removeIf(id -> !isOwn(id));
        if (onTrial.isEmpty()) {
            beginTurn();
        } else if (!started) {
            started = announcedNanos != null && life.link.lastContactNanos() - announcedNanos > 0;
            if (started) List.copyOf(onTrial).forEach(life.leases::update);
        } else if (unproven.stream().noneMatch(container -> onTrial.contains(container.id()))) {
            onTrial.clear();
            life.reporter.reportSoon();
        }
    }

    private void beginTurn() {
        // A process that dies at its start whatever it is given must not get that far.
        boolean hasLived = life.nowNanos - admittedNanos >= PROOF_NANOS;
        if (!hasLived || (!unproven.isEmpty() && life.nowNanos - waitingSinceNanos < MAX_WAIT_NANOS)) return;
        int turnsLeft = Math.max(1, MAX_TURNS - turnsTaken);
        waiting.stream().limit((waiting.size() + turnsLeft - 1) / turnsLeft).forEach(onTrial::add);
        waiting.removeAll(onTrial);
        turnsTaken = waiting.isEmpty() ? 0 : turnsTaken + 1;
        announcedNanos = null;
        started = false;
        life.reporter.reportSoon();
    }

    /** An empty container has nothing in it that could strike later. */
    private boolean isCleared(LeasedContainer container) {
        if (!container.leased) return true;
        return container.isReady() && (!container.hasRecords() || life.nowNanos - container.readyNanos >= PROOF_NANOS);
    }

    private boolean isOwn(String id) {
        Lease lease = life.directory.lease(id);
        return lease != null && lease.getOwner() == life.incarnation && !life.leases.has(id);
    }
}
