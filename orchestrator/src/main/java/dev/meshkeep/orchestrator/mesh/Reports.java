package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.LoadModel;
import dev.meshkeep.orchestrator.planner.WorkerState;
import dev.meshkeep.schemas.Farewells;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.ContainerLoad;
import dev.meshkeep.schemas.event.GroupReport;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.HoldReport;
import dev.meshkeep.schemas.event.Phase;
import dev.meshkeep.schemas.event.PortalReport;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.schemas.event.SetAside;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in what workers say of themselves, and keeps invalid telemetry from everything behind it. */
final class Reports {
    /** The longest list in a report. The rest is ignored. */
    static final int MAX_ROWS = 100_000;

    private static final int HISTORY = 90;
    private static final int MAX_HEARTBEATS_A_SECOND = 200;
    private static final double MAX_UTILIZATION = 100;
    private static final double MAX_FIGURE = 1e12;
    private static final long SECOND_NANOS = 1_000_000_000L;

    private final AssignmentTable table;
    private final InvalidTelemetry invalid;

    Reports(AssignmentTable table, InvalidTelemetry invalid) {
        this.table = table;
        this.invalid = invalid;
    }

    /** Whether a heartbeat names a worker and an incarnation that could be. */
    boolean isSound(Heartbeat heartbeat) {
        return invalid.passes("", () -> Limits.checkKey("worker id", heartbeat.getWorker()))
                && invalid.passes(heartbeat.getWorker(), () -> Limits.checkText("address", heartbeat.getAddress()))
                && invalid.passes(heartbeat.getWorker(), () -> Limits.checkText("build", heartbeat.getBuild()))
                && invalid.unless(
                        heartbeat.getFailure().length() <= Limits.MAX_TEXT_BYTES,
                        heartbeat.getWorker(),
                        "the failure is too long")
                && invalid.unless(
                        heartbeat.getIncarnation() > 0, heartbeat.getWorker(), "the incarnation is not positive");
    }

    /** Cheap, since a flood comes this far: only the newest report is kept. */
    void heard(IncarnationState incarnationState, Heartbeat heartbeat) {
        if (table.nowNanos - incarnationState.secondStartNanos >= SECOND_NANOS) {
            incarnationState.secondStartNanos = table.nowNanos;
            incarnationState.heartbeatsThisSecond = 0;
        }
        invalid.unless(
                ++incarnationState.heartbeatsThisSecond <= MAX_HEARTBEATS_A_SECOND,
                incarnationState.worker,
                "a flood of heartbeats");
        if (incarnationState.phase != Phase.LEFT) {
            table.unsettled |= incarnationState.isLeaving() != (heartbeat.getPhase() == Phase.DRAINING);
            incarnationState.phase = heartbeat.getPhase();
            if (Farewells.isDoubtful(heartbeat)) incarnationState.doubtedSinceNanos = table.nowNanos;
        }
        if (!heartbeat.getFailure().isEmpty()) incarnationState.failure = heartbeat.getFailure();
        double capacity = heartbeat.getCapacity();
        if (invalid.unless(
                capacity >= WorkerState.MIN_CAPACITY && capacity <= WorkerState.MAX_CAPACITY,
                incarnationState.worker,
                "the capacity is out of range")) {
            incarnationState.capacity = capacity;
        }
        Report report = heartbeat.getReport();
        if (report == null) return;
        incarnationState.unread = report;
        double utilization = figure(incarnationState, "utilization", report.getUtilization(), MAX_UTILIZATION, -1);
        if (utilization >= 0) {
            incarnationState.lastUtilization = utilization;
            incarnationState.tickMs = figure(incarnationState, "tick time", report.getTickMs(), MAX_FIGURE, -1);
            incarnationState.sampled = true;
        }
    }

    /** Takes in the worker's unread report and returns it, or null if there is none or the worker floods. */
    @Nullable
    Report read(IncarnationState incarnationState) {
        Report raw = incarnationState.unread;
        boolean flooding = incarnationState.heartbeatsThisSecond > MAX_HEARTBEATS_A_SECOND;
        if (raw == null || (flooding && table.nowNanos - incarnationState.reportNanos < SECOND_NANOS / 2)) return null;
        Report report = new Report(
                raw.getLeaseEpochSeen(),
                raw.getDraining(),
                incarnationState.tickMs,
                incarnationState.lastUtilization,
                figure(
                        incarnationState,
                        "age of the oldest unsaved change",
                        raw.getOldestUnsavedSeconds(),
                        MAX_FIGURE,
                        0),
                figure(incarnationState, "verdict lag", raw.getVerdictLagSeconds(), MAX_FIGURE, 0),
                (int) figure(incarnationState, "entity count", raw.getEntities(), MAX_FIGURE, 0),
                sound(incarnationState, raw.getLoads(), load -> isSound(incarnationState, load)),
                sound(incarnationState, raw.getGroups(), group -> isSound(incarnationState, group)).stream()
                        .map(group -> withinOwn(incarnationState, group))
                        .toList(),
                sound(incarnationState, raw.getHolds(), hold -> isSound(incarnationState, hold)),
                sound(incarnationState, raw.getPortals(), portal -> isSound(incarnationState, portal)),
                sound(incarnationState, raw.getWanted(), wanted -> true),
                sound(incarnationState, raw.getRestoring(), id -> true),
                sound(incarnationState, raw.getUnproven(), id -> true),
                sound(incarnationState, raw.getSchemasUsed(), schema -> true),
                raw.getSetAside().stream()
                        .limit(Limits.MAX_REPORTED_SET_ASIDE)
                        .filter(entity -> isSound(incarnationState, entity))
                        .toList());
        incarnationState.restoring = new HashSet<>(report.getRestoring());
        incarnationState.unread = null;
        incarnationState.report = report;
        incarnationState.reportNanos = table.nowNanos;
        incarnationState.reports++;
        measure(incarnationState, report);
        Map<String, Double> holds = new HashMap<>();
        report.getHolds().forEach(hold -> holds.merge(hold.getContainer(), hold.getSeconds(), Math::max));
        table.holds.report(
                incarnationState.worker,
                holds,
                id -> incarnationState.owns.contains(table.leaseStates.get(id)),
                table.nowNanos);
        return report;
    }

    private void measure(IncarnationState incarnationState, Report report) {
        Set<String> atRest = new HashSet<>();
        for (LeaseState leaseState : incarnationState.owns) {
            if (leaseState.isDraining() || leaseState.lease.getEpoch() > report.getLeaseEpochSeen()) continue;
            atRest.add(leaseState.id);
            leaseState.entities = 0;
        }
        Map<String, Double> costs = new HashMap<>();
        for (ContainerLoad load : report.getLoads()) {
            LeaseState leaseState = table.leaseStates.get(load.getContainer());
            if (leaseState == null || !atRest.contains(leaseState.id)) continue;
            leaseState.entities = (long) load.getPlayers() + load.getBots() + load.getServerDriven() + load.getOthers();
            // Until it is restored, what its last owner said is the better guess.
            if (!incarnationState.restoring.contains(leaseState.id)) {
                leaseState.schemas = load.getSchemas();
                leaseState.unreadable = load.getUnreadable();
            }
            costs.put(
                    leaseState.id,
                    load.getCost() >= 0
                            ? load.getCost()
                            : LoadModel.cost(
                                    load.getPlayers(), load.getBots(), load.getServerDriven(), load.getOthers()));
        }
        // The work of a container that is on its way out would be charged to those that stay.
        if (incarnationState.sampled
                && incarnationState.drains.stream().allMatch(leaseState -> leaseState.lease.getOwner() == 0)) {
            table.loads.record(
                    incarnationState.worker,
                    incarnationState.capacity,
                    incarnationState.lastUtilization,
                    atRest,
                    costs,
                    table.nowNanos);
        }
        if (incarnationState.sampled) incarnationState.history.add(incarnationState.lastUtilization);
        if (incarnationState.history.size() > HISTORY) incarnationState.history.remove();
        incarnationState.sampled = false;
    }

    private boolean isSound(IncarnationState incarnationState, ContainerLoad load) {
        boolean counts = (load.getPlayers() | load.getBots() | load.getServerDriven() | load.getOthers()) >= 0;
        boolean cost = load.getCost() == -1 || (load.getCost() >= 0 && load.getCost() <= MAX_FIGURE);
        return isKnown(incarnationState, load.getContainer())
                && invalid.unless(counts && cost, incarnationState.worker, "a container's load is out of range");
    }

    private boolean isSound(IncarnationState incarnationState, GroupReport group) {
        return invalid.unless(
                group.getGroup() > 0 && group.getGroup() <= Limits.MAX_UINT32 && group.getMembers() >= 0,
                incarnationState.worker,
                "a cohesion group's number or size is out of range");
    }

    private boolean isSound(IncarnationState incarnationState, HoldReport hold) {
        return isKnown(incarnationState, hold.getContainer())
                && invalid.unless(hold.getSeconds() >= 0, incarnationState.worker, "a hold's time is negative or NaN")
                && invalid.passes(incarnationState.worker, () -> Limits.checkText("hold's reason", hold.getReason()));
    }

    private boolean isSound(IncarnationState incarnationState, SetAside entity) {
        return isKnown(incarnationState, entity.getContainer())
                && invalid.passes(incarnationState.worker, () -> Limits.checkKey("key", entity.getKey()))
                && invalid.passes(incarnationState.worker, () -> Limits.checkText("reason", entity.getReason()));
    }

    private boolean isSound(IncarnationState incarnationState, PortalReport portal) {
        return invalid.unless(
                        portal.getContainers().size() <= MAX_ROWS,
                        incarnationState.worker,
                        "a portal links too many containers")
                && invalid.passes(
                        incarnationState.worker,
                        () -> Stream.of(portal.getName(), portal.getState(), portal.getWaitingFor())
                                .forEach(text -> Limits.checkText("portal's name or state", text)));
    }

    /** A worker has members only in containers that it simulates, so it cannot bind those of others. */
    private GroupReport withinOwn(IncarnationState incarnationState, GroupReport group) {
        List<String> own = sound(incarnationState, group.getContainers(), id -> {
            LeaseState leaseState = table.leaseStates.get(id);
            return isKnown(incarnationState, id)
                    && (incarnationState.owns.contains(leaseState) || incarnationState.drains.contains(leaseState));
        });
        return new GroupReport(group.getGroup(), group.getMembers(), own);
    }

    private boolean isKnown(IncarnationState incarnationState, String container) {
        return invalid.unless(
                table.leaseStates.containsKey(container),
                incarnationState.worker,
                "a report names an unknown container");
    }

    private <T> List<T> sound(IncarnationState incarnationState, List<T> rows, Predicate<T> check) {
        invalid.unless(rows.size() <= MAX_ROWS, incarnationState.worker, "a list in a report has over 100000 rows");
        return rows.stream().limit(MAX_ROWS).filter(check).toList();
    }

    private double figure(IncarnationState incarnationState, String what, double value, double most, double otherwise) {
        if (value >= 0 && value <= most) return value;
        if (value != otherwise) invalid.count(incarnationState.worker, "the %s is %s".formatted(what, value));
        return otherwise;
    }
}
