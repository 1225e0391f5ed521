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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in what workers say of themselves, and keeps nonsense from everything behind it. */
final class Reports {
    /** The longest list in a report. The rest is ignored. */
    static final int MAX_ROWS = 100_000;

    private static final int HISTORY = 90;
    private static final int MAX_HEARTBEATS_A_SECOND = 200;
    private static final double MAX_UTILIZATION = 100;
    private static final double MAX_FIGURE = 1e12;
    private static final long SECOND_NANOS = 1_000_000_000L;

    private final AssignmentTable book;
    private final InvalidTelemetry nonsense;

    Reports(AssignmentTable book, InvalidTelemetry nonsense) {
        this.book = book;
        this.nonsense = nonsense;
    }

    /** Whether a heartbeat names a worker and an incarnation that could be. */
    boolean isSound(Heartbeat heartbeat) {
        return nonsense.passes("", () -> Limits.checkKey("worker id", heartbeat.getWorker()))
                && nonsense.passes(heartbeat.getWorker(), () -> Limits.checkText("address", heartbeat.getAddress()))
                && nonsense.passes(heartbeat.getWorker(), () -> Limits.checkText("build", heartbeat.getBuild()))
                && nonsense.unless(
                        heartbeat.getFailure().length() <= Limits.MAX_TEXT_BYTES,
                        heartbeat.getWorker(),
                        "the failure is too long")
                && nonsense.unless(
                        heartbeat.getIncarnation() > 0, heartbeat.getWorker(), "the incarnation is not positive");
    }

    /** Cheap, since a flood comes this far: only the newest report is kept. */
    void heard(IncarnationState life, Heartbeat heartbeat) {
        if (book.nowNanos - life.secondStartNanos >= SECOND_NANOS) {
            life.secondStartNanos = book.nowNanos;
            life.heartbeatsThisSecond = 0;
        }
        nonsense.unless(++life.heartbeatsThisSecond <= MAX_HEARTBEATS_A_SECOND, life.worker, "a flood of heartbeats");
        if (life.phase != Phase.LEFT) {
            book.unsettled |= life.isLeaving() != (heartbeat.getPhase() == Phase.DRAINING);
            life.phase = heartbeat.getPhase();
            if (Farewells.isDoubtful(heartbeat)) life.doubtedSinceNanos = book.nowNanos;
        }
        if (!heartbeat.getFailure().isEmpty()) life.failure = heartbeat.getFailure();
        double capacity = heartbeat.getCapacity();
        if (nonsense.unless(
                capacity >= WorkerState.MIN_CAPACITY && capacity <= WorkerState.MAX_CAPACITY,
                life.worker,
                "the capacity is out of range")) {
            life.capacity = capacity;
        }
        Report report = heartbeat.getReport();
        if (report == null) return;
        life.unread = report;
        double utilization = figure(life, "utilization", report.getUtilization(), MAX_UTILIZATION, -1);
        if (utilization >= 0) {
            life.lastUtilization = utilization;
            life.tickMs = figure(life, "tick time", report.getTickMs(), MAX_FIGURE, -1);
            life.sampled = true;
        }
    }

    /** Takes in the worker's unread report and returns it, or null if there is none or the worker floods. */
    @Nullable
    Report read(IncarnationState life) {
        Report raw = life.unread;
        boolean flooding = life.heartbeatsThisSecond > MAX_HEARTBEATS_A_SECOND;
        if (raw == null || (flooding && book.nowNanos - life.reportNanos < SECOND_NANOS / 2)) return null;
        Report report = new Report(
                raw.getLeaseEpochSeen(),
                raw.getDraining(),
                life.tickMs,
                life.lastUtilization,
                figure(life, "age of the oldest unsaved change", raw.getOldestUnsavedSeconds(), MAX_FIGURE, 0),
                figure(life, "verdict lag", raw.getVerdictLagSeconds(), MAX_FIGURE, 0),
                (int) figure(life, "entity count", raw.getEntities(), MAX_FIGURE, 0),
                sound(life, raw.getLoads(), load -> isSound(life, load)),
                sound(life, raw.getGroups(), group -> isSound(life, group)).stream()
                        .map(group -> withinOwn(life, group))
                        .toList(),
                sound(life, raw.getHolds(), hold -> isSound(life, hold)),
                sound(life, raw.getPortals(), portal -> isSound(life, portal)),
                sound(life, raw.getWanted(), wanted -> true),
                sound(life, raw.getRestoring(), id -> true),
                sound(life, raw.getUnproven(), id -> true),
                sound(life, raw.getSchemasUsed(), schema -> true));
        life.restoring = new HashSet<>(report.getRestoring());
        life.unread = null;
        life.report = report;
        life.reportNanos = book.nowNanos;
        life.reports++;
        measure(life, report);
        Map<String, Double> holds = new HashMap<>();
        report.getHolds().forEach(hold -> holds.merge(hold.getContainer(), hold.getSeconds(), Math::max));
        book.holds.report(life.worker, holds, id -> life.owns.contains(book.tenures.get(id)), book.nowNanos);
        return report;
    }

    private void measure(IncarnationState life, Report report) {
        Set<String> atRest = new HashSet<>();
        for (LeaseState tenure : life.owns) {
            if (tenure.isDraining() || tenure.lease.getEpoch() > report.getLeaseEpochSeen()) continue;
            atRest.add(tenure.id);
            tenure.entities = 0;
        }
        Map<String, Double> costs = new HashMap<>();
        for (ContainerLoad load : report.getLoads()) {
            LeaseState tenure = book.tenures.get(load.getContainer());
            if (tenure == null || !atRest.contains(tenure.id)) continue;
            tenure.entities = (long) load.getPlayers() + load.getBots() + load.getServerDriven() + load.getOthers();
            // Until it is restored, what its last owner said is the better guess.
            if (!life.restoring.contains(tenure.id)) {
                tenure.schemas = load.getSchemas();
                tenure.unreadable = load.getUnreadable();
            }
            costs.put(
                    tenure.id,
                    load.getCost() >= 0
                            ? load.getCost()
                            : LoadModel.cost(
                                    load.getPlayers(), load.getBots(), load.getServerDriven(), load.getOthers()));
        }
        // The work of a container that is on its way out would be charged to those that stay.
        if (life.sampled && life.drains.stream().allMatch(tenure -> tenure.lease.getOwner() == 0)) {
            book.loads.record(life.worker, life.capacity, life.lastUtilization, atRest, costs, book.nowNanos);
        }
        if (life.sampled) life.history.add(life.lastUtilization);
        if (life.history.size() > HISTORY) life.history.remove();
        life.sampled = false;
    }

    private boolean isSound(IncarnationState life, ContainerLoad load) {
        boolean counts = (load.getPlayers() | load.getBots() | load.getServerDriven() | load.getOthers()) >= 0;
        boolean cost = load.getCost() == -1 || (load.getCost() >= 0 && load.getCost() <= MAX_FIGURE);
        return isKnown(life, load.getContainer())
                && nonsense.unless(counts && cost, life.worker, "a container's load is out of range");
    }

    private boolean isSound(IncarnationState life, GroupReport group) {
        return nonsense.unless(
                group.getGroup() > 0 && group.getGroup() <= Limits.MAX_UINT32 && group.getMembers() >= 0,
                life.worker,
                "a cohesion group's number or size is out of range");
    }

    private boolean isSound(IncarnationState life, HoldReport hold) {
        return isKnown(life, hold.getContainer())
                && nonsense.unless(hold.getSeconds() >= 0, life.worker, "a hold's time is negative or NaN")
                && nonsense.passes(life.worker, () -> Limits.checkText("hold's reason", hold.getReason()));
    }

    private boolean isSound(IncarnationState life, PortalReport portal) {
        return nonsense.unless(
                        portal.getContainers().size() <= MAX_ROWS, life.worker, "a portal links too many containers")
                && nonsense.passes(
                        life.worker,
                        () -> Stream.of(portal.getName(), portal.getState(), portal.getWaitingFor())
                                .forEach(text -> Limits.checkText("portal's name or state", text)));
    }

    /** A worker has members only in containers that it simulates, so it cannot bind those of others. */
    private GroupReport withinOwn(IncarnationState life, GroupReport group) {
        List<String> own = sound(life, group.getContainers(), id -> {
            LeaseState tenure = book.tenures.get(id);
            return isKnown(life, id) && (life.owns.contains(tenure) || life.drains.contains(tenure));
        });
        return new GroupReport(group.getGroup(), group.getMembers(), own);
    }

    private boolean isKnown(IncarnationState life, String container) {
        return nonsense.unless(book.tenures.containsKey(container), life.worker, "a report names an unknown container");
    }

    private <T> List<T> sound(IncarnationState life, List<T> rows, Predicate<T> check) {
        nonsense.unless(rows.size() <= MAX_ROWS, life.worker, "a list in a report has over 100000 rows");
        return rows.stream().limit(MAX_ROWS).filter(check).toList();
    }

    private double figure(IncarnationState life, String what, double value, double most, double otherwise) {
        if (value >= 0 && value <= most) return value;
        if (value != otherwise) nonsense.count(life.worker, "the %s is %s".formatted(what, value));
        return otherwise;
    }
}
