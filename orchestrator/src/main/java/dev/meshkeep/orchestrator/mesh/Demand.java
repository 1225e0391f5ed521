package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.event.ContainerSpec;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.Wanted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Keeps a lease for every container that the world file lists or a worker wants, and retires the others. */
final class Demand {
    /** More new containers than this at once are no player's surroundings, and are spread by the planner. */
    private static final int MAX_FOR_THE_ASKER = 128;

    private static final double BUSY = 0.7;

    private final AssignmentTable book;
    private final Leases leases;
    private final InvalidTelemetry nonsense;
    private final long idleNanos;

    Demand(AssignmentTable book, Leases leases, InvalidTelemetry nonsense, Duration idle) {
        this.book = book;
        this.leases = leases;
        this.nonsense = nonsense;
        idleNanos = idle.toNanos();
    }

    /** An empty world leaves the authored containers as they are. */
    void begin(List<ContainerState> world) {
        Set<String> listed = new HashSet<>();
        for (ContainerState shape : world) {
            listed.add(shape.id());
            ContainerSpec spec = LeaseState.specOf(shape);
            LeaseState tenure = book.tenures.get(shape.id());
            if (tenure == null) {
                leases.open(spec, true, null, "it waits for a worker");
            } else if (!tenure.lease.getAuthored()
                    || !tenure.lease.getContainer().equals(spec)) {
                leases.restate(tenure, spec, true, tenure.lease.getDrainingFrom());
            }
        }
        for (LeaseState tenure : List.copyOf(book.tenures.values())) {
            if (tenure.lease.getAuthored() && !world.isEmpty() && !listed.contains(tenure.id)) {
                leases.restate(tenure, tenure.lease.getContainer(), false, tenure.lease.getDrainingFrom());
            }
            if (tenure.lease.getOwner() != 0) tenure.wantedNanos = book.nowNanos;
        }
    }

    void reported(IncarnationState life, Report report) {
        Map<String, Wanted> fresh = new LinkedHashMap<>();
        for (Wanted wanted : report.getWanted()) {
            if (book.tenures.containsKey(wanted.getContainer().getId())) {
                note(life, wanted);
            } else if (nonsense.passes(life.worker, () -> LeaseState.shapeOf(wanted.getContainer()))) {
                fresh.put(wanted.getContainer().getId(), wanted);
            }
        }
        if (fresh.isEmpty() || !hasRoom(life, fresh.size())) return;
        IncarnationState owner = suitsTheAsker(life, fresh.values()) ? life : null;
        for (Wanted wanted : fresh.values()) {
            leases.open(
                    wanted.getContainer(),
                    false,
                    owner,
                    life.worker + (owner == null ? " wants it" : " wants it, and it has no leased neighbour"));
            note(life, wanted);
        }
        book.unsettled = true;
    }

    /** One worker that asks for ever new containers must not use up the mesh's allowance. */
    private boolean hasRoom(IncarnationState life, int more) {
        boolean room = life.opened + more <= Reports.MAX_ROWS && book.tenures.size() + more <= Snapshot.MAX_CONTAINERS;
        if (room) life.opened += more;
        return nonsense.unless(room, life.worker, "it wants too many new containers");
    }

    private void note(IncarnationState life, Wanted wanted) {
        LeaseState tenure =
                Objects.requireNonNull(book.tenures.get(wanted.getContainer().getId()));
        book.unsettled |= tenure.wantedNanos == null;
        tenure.wantedNanos = book.nowNanos;
        String follows = wanted.getFollows();
        if (follows.isEmpty() || follows.equals(tenure.follows) || follows.equals(tenure.id)) return;
        // While a carrier changes hands two workers speak of it, and only one has the container that it is in.
        if (tenure.follows.isEmpty() || life.owns.contains(book.tenures.get(follows))) {
            tenure.follows = follows;
            book.unsettled = true;
        }
    }

    /** With no neighbour to stand beside, a chunk is best where its players are. */
    private boolean suitsTheAsker(IncarnationState life, Collection<Wanted> fresh) {
        boolean open = life.canTake() && !book.has(Keys.CORDON + life.worker) && !book.has(Keys.DRAIN + life.worker);
        if (!open || life.lastUtilization >= BUSY || fresh.size() > MAX_FOR_THE_ASKER) return false;
        List<ContainerState> shapes = new ArrayList<>();
        for (Wanted wanted : fresh) {
            ContainerState shape = LeaseState.shapeOf(wanted.getContainer());
            Hint hint = Snapshots.hintOf(book, shape);
            if (!wanted.getFollows().isEmpty()
                    || hint.dedicated()
                    || !hint.group().isEmpty()
                    || book.has(Keys.PIN + shape.id())
                    || book.has(Keys.PARKED + shape.id())) return false;
            shapes.add(shape);
        }
        return life.owns.stream()
                        .noneMatch(
                                tenure -> Snapshots.hintOf(book, tenure.shape).dedicated())
                && book.tenures.values().stream()
                        .noneMatch(tenure -> tenure.lease.getOwner() != 0
                                && shapes.stream().anyMatch(shape -> touch(shape, tenure.shape)));
    }

    private static boolean touch(ContainerState one, ContainerState other) {
        Box a = one.box();
        Box b = other.box();
        return 2 * Math.abs(a.x() - b.x()) <= a.sizeX() + b.sizeX()
                && 2 * Math.abs(a.y() - b.y()) <= a.sizeY() + b.sizeY()
                && 2 * Math.abs(a.z() - b.z()) <= a.sizeZ() + b.sizeZ()
                && one.scope().equals(other.scope());
    }

    /** A worker's last report stands until its next, so an outage retires nothing. */
    void retireIdle() {
        for (IncarnationState life : book.active.values()) {
            life.opened = Math.max(0, life.opened - Reports.MAX_ROWS / 100);
            if (life.report != null)
                life.report.getWanted().stream()
                        .map(wanted -> book.tenures.get(wanted.getContainer().getId()))
                        .filter(Objects::nonNull)
                        .forEach(tenure -> tenure.wantedNanos = book.nowNanos);
        }
        for (LeaseState tenure : List.copyOf(book.tenures.values())) {
            if (tenure.lease.getAuthored() || tenure.isDraining() || book.has(Keys.HOLD + tenure.id)) continue;
            if (tenure.wantedNanos == null || book.nowNanos - tenure.wantedNanos > idleNanos) leases.retire(tenure);
        }
    }
}
