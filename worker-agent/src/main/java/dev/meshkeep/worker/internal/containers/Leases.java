package dev.meshkeep.worker.internal.containers;

import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.internal.roster.Roster;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes up the leases of this incarnation, and ends them. A container that it has lost must still be emptied. */
public final class Leases {
    private final long incarnation;
    private final Roster roster;
    private final ReportTrigger reportTrigger;
    private final Outbox outbox;
    private final Restores restores;
    private final LeaseTable leaseTable;
    private final Strays strays;
    private final Function<Lease, LeasedContainer> newContainer;
    private final Probation probation;
    private final Announcer announcer;
    private final Directory directory;

    private final Set<String> emptying = new LinkedHashSet<>();

    /** Emptied, but the handovers are not judged yet. The new owner's claim must come after them. */
    private final List<String> confirming = new ArrayList<>();

    public Leases(
            long incarnation,
            Roster roster,
            ReportTrigger reportTrigger,
            Outbox outbox,
            Restores restores,
            LeaseTable leaseTable,
            Strays strays,
            Function<Lease, LeasedContainer> newContainer,
            Probation probation,
            Announcer announcer,
            Directory directory) {
        this.incarnation = incarnation;
        this.roster = roster;
        this.reportTrigger = reportTrigger;
        this.outbox = outbox;
        this.restores = restores;
        this.leaseTable = leaseTable;
        this.strays = strays;
        this.newContainer = newContainer;
        this.probation = probation;
        this.announcer = announcer;
        this.directory = directory;
    }

    /** The directory has news of a container. */
    public void update(String id) {
        Lease lease = directory.lease(id);
        LeasedContainer held = leaseTable.find(id);
        if (held != null && (lease == null || lease.getOwner() != incarnation || lease.getEpoch() != held.epoch)) {
            lose(held);
            held = null;
        }
        strays.retrySoon();
        if (lease == null) return;
        if (lease.getDrainingFrom() == incarnation) reportTrigger.reportSoon();
        if (lease.getOwner() != incarnation) return;
        if (held == null && !probation.admits(lease)) return;
        LeasedContainer container = held == null ? gain(lease) : held;
        if (lease.getDrainingFrom() == 0 && container.beginRestore()) {
            probation.watch(container);
            restores.claim(
                    Places.container(id), container.epoch, false, records -> container.claimFinished(records > 0));
        }
    }

    /** A rollback has stopped some containers, or resumed them. */
    public void updateOwn() {
        directory.containersOf(incarnation).forEach(this::update);
        strays.retrySoon();
    }

    /** Nothing is left to hand over now, but in the given containers. */
    public void emptiedExcept(Set<String> blocked) {
        if (emptying.isEmpty()) return;
        List<String> done =
                emptying.stream().filter(id -> !blocked.contains(id)).toList();
        if (done.isEmpty()) return;
        done.forEach(emptying::remove);
        confirming.addAll(done);
        outbox.afterEverything(() -> {
            done.forEach(confirming::remove);
            reportTrigger.reportSoon();
        });
    }

    public List<String> draining() {
        return Stream.concat(emptying.stream(), confirming.stream()).distinct().toList();
    }

    public void dropAll() {
        List.copyOf(leaseTable.all()).forEach(this::drop);
    }

    private LeasedContainer gain(Lease lease) {
        LeasedContainer container = newContainer.apply(lease);
        leaseTable.put(container);
        announcer.tell("onContainerGained", game -> game.onContainerGained(container));
        return container;
    }

    private void lose(LeasedContainer container) {
        drop(container);
        restores.drop(Places.container(container.id()));
        emptying.add(container.id());
        roster.in(Places.container(container.id())).forEach(strays::reconsider);
    }

    private void drop(LeasedContainer container) {
        container.endLease();
        leaseTable.delete(container);
        announcer.tell("onContainerLost", game -> game.onContainerLost(container));
    }
}
