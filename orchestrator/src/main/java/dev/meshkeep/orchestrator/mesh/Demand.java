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

    private final AssignmentTable table;
    private final Leases leases;
    private final InvalidTelemetry invalid;
    private final long idleNanos;

    Demand(AssignmentTable table, Leases leases, InvalidTelemetry invalid, Duration idle) {
        this.table = table;
        this.leases = leases;
        this.invalid = invalid;
        idleNanos = idle.toNanos();
    }

    /** An empty world leaves the authored containers as they are. */
    void begin(List<ContainerState> world) {
        Set<String> listed = new HashSet<>();
        for (ContainerState shape : world) {
            listed.add(shape.id());
            ContainerSpec spec = LeaseState.specOf(shape);
            LeaseState leaseState = table.leaseStates.get(shape.id());
            if (leaseState == null) {
                leases.open(spec, true, null, "it waits for a worker");
            } else if (!leaseState.lease.getAuthored()
                    || !leaseState.lease.getContainer().equals(spec)) {
                leases.restate(leaseState, spec, true, leaseState.lease.getDrainingFrom());
            }
        }
        for (LeaseState leaseState : List.copyOf(table.leaseStates.values())) {
            if (leaseState.lease.getAuthored() && !world.isEmpty() && !listed.contains(leaseState.id)) {
                leases.restate(leaseState, leaseState.lease.getContainer(), false, leaseState.lease.getDrainingFrom());
            }
            if (leaseState.lease.getOwner() != 0) leaseState.wantedNanos = table.nowNanos;
        }
    }

    void reported(IncarnationState incarnationState, Report report) {
        Map<String, Wanted> fresh = new LinkedHashMap<>();
        for (Wanted wanted : report.getWanted()) {
            if (table.leaseStates.containsKey(wanted.getContainer().getId())) {
                note(incarnationState, wanted);
            } else if (invalid.passes(incarnationState.worker, () -> LeaseState.shapeOf(wanted.getContainer()))) {
                fresh.put(wanted.getContainer().getId(), wanted);
            }
        }
        if (fresh.isEmpty() || !hasRoom(incarnationState, fresh.size())) return;
        IncarnationState owner = suitsTheAsker(incarnationState, fresh.values()) ? incarnationState : null;
        for (Wanted wanted : fresh.values()) {
            leases.open(
                    wanted.getContainer(),
                    false,
                    owner,
                    incarnationState.worker
                            + (owner == null ? " wants it" : " wants it, and it has no leased neighbour"));
            note(incarnationState, wanted);
        }
        table.unsettled = true;
    }

    /** One worker that asks for ever new containers must not use up the mesh's allowance. */
    private boolean hasRoom(IncarnationState incarnationState, int more) {
        boolean room = incarnationState.opened + more <= Reports.MAX_ROWS
                && table.leaseStates.size() + more <= Snapshot.MAX_CONTAINERS;
        if (room) incarnationState.opened += more;
        return invalid.unless(room, incarnationState.worker, "it wants too many new containers");
    }

    private void note(IncarnationState incarnationState, Wanted wanted) {
        LeaseState leaseState = Objects.requireNonNull(
                table.leaseStates.get(wanted.getContainer().getId()));
        table.unsettled |= leaseState.wantedNanos == null;
        leaseState.wantedNanos = table.nowNanos;
        String follows = wanted.getFollows();
        if (follows.isEmpty() || follows.equals(leaseState.follows) || follows.equals(leaseState.id)) return;
        // While a carrier changes hands two workers speak of it, and only one has the container that it is in.
        if (leaseState.follows.isEmpty() || incarnationState.owns.contains(table.leaseStates.get(follows))) {
            leaseState.follows = follows;
            table.unsettled = true;
        }
    }

    /** With no neighbour to stand beside, a chunk is best where its players are. */
    private boolean suitsTheAsker(IncarnationState incarnationState, Collection<Wanted> fresh) {
        boolean open = incarnationState.canTake()
                && !table.has(Keys.CORDON + incarnationState.worker)
                && !table.has(Keys.DRAIN + incarnationState.worker);
        if (!open || incarnationState.lastUtilization >= BUSY || fresh.size() > MAX_FOR_THE_ASKER) return false;
        List<ContainerState> shapes = new ArrayList<>();
        for (Wanted wanted : fresh) {
            ContainerState shape = LeaseState.shapeOf(wanted.getContainer());
            Hint hint = Snapshots.hintOf(table, shape);
            if (!wanted.getFollows().isEmpty()
                    || hint.dedicated()
                    || !hint.group().isEmpty()
                    || table.has(Keys.PIN + shape.id())
                    || table.has(Keys.PARKED + shape.id())) return false;
            shapes.add(shape);
        }
        return incarnationState.owns.stream()
                        .noneMatch(leaseState ->
                                Snapshots.hintOf(table, leaseState.shape).dedicated())
                && table.leaseStates.values().stream()
                        .noneMatch(leaseState -> leaseState.lease.getOwner() != 0
                                && shapes.stream().anyMatch(shape -> touch(shape, leaseState.shape)));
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
        for (IncarnationState incarnationState : table.active.values()) {
            incarnationState.opened = Math.max(0, incarnationState.opened - Reports.MAX_ROWS / 100);
            if (incarnationState.report != null)
                incarnationState.report.getWanted().stream()
                        .map(wanted ->
                                table.leaseStates.get(wanted.getContainer().getId()))
                        .filter(Objects::nonNull)
                        .forEach(leaseState -> leaseState.wantedNanos = table.nowNanos);
        }
        for (LeaseState leaseState : List.copyOf(table.leaseStates.values())) {
            if (leaseState.lease.getAuthored() || leaseState.isDraining() || table.has(Keys.HOLD + leaseState.id))
                continue;
            if (leaseState.wantedNanos == null || table.nowNanos - leaseState.wantedNanos > idleNanos)
                leases.retire(leaseState);
        }
    }
}
