package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.mesh.MeshView.AssignmentCard;
import dev.meshkeep.orchestrator.mesh.MeshView.CohesionCard;
import dev.meshkeep.orchestrator.mesh.MeshView.ContainerRow;
import dev.meshkeep.orchestrator.mesh.MeshView.GroupRow;
import dev.meshkeep.orchestrator.mesh.MeshView.HoldRow;
import dev.meshkeep.orchestrator.mesh.MeshView.PortalRow;
import dev.meshkeep.orchestrator.mesh.MeshView.SaturatedRow;
import dev.meshkeep.orchestrator.mesh.MeshView.ScaleCard;
import dev.meshkeep.orchestrator.mesh.MeshView.ScopeRow;
import dev.meshkeep.orchestrator.mesh.MeshView.WorkerRow;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Saturation;
import dev.meshkeep.orchestrator.planner.ScaleDecision;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.PinOrder;
import dev.meshkeep.schemas.event.PortalReport;
import dev.meshkeep.schemas.event.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds one {@link MeshView}. */
final class Views {
    private static final long RECENT_MS = Duration.ofMinutes(10).toMillis();

    private final Orchestrator orchestrator;
    private final AssignmentTable book;
    private final Predicate<String> inScope;
    private final long nowNanos;

    Views(Orchestrator orchestrator, Predicate<String> inScope, long nowNanos) {
        this.orchestrator = orchestrator;
        this.inScope = inScope;
        this.nowNanos = nowNanos;
        book = orchestrator.book;
    }

    MeshView build() {
        Map<String, IncarnationState> newest = new TreeMap<>();
        for (IncarnationState life : book.lives.values()) {
            if (!life.is(MemberState.DEAD) || book.wallMs - life.changedAtMs < RECENT_MS)
                newest.merge(life.worker, life, (a, b) -> a.changedAtMs > b.changedAtMs ? a : b);
        }
        newest.putAll(book.active);
        Map<String, Integer> scopes = new TreeMap<>();
        book.tenures.values().forEach(tenure -> scopes.merge(tenure.shape.scope(), 1, Integer::sum));
        Map<String, Integer> states = new TreeMap<>();
        book.tenures.values().forEach(tenure -> states.merge(stateOf(tenure), 1, Integer::sum));
        return new MeshView(
                newest.values().stream().map(this::worker).toList(),
                containers(),
                scopes.entrySet().stream()
                        .map(scope -> new ScopeRow(scope.getKey(), scope.getValue()))
                        .toList(),
                assignment(),
                cohesion(),
                orchestrator.parking.parked().stream()
                        .map(parked -> new MeshView.ParkedRow(parked.getContainer(), parked.getReason()))
                        .toList(),
                scale(orchestrator.dealer.scale),
                states,
                book.totals.card(),
                orchestrator.clearing.pending() != null,
                orchestrator.nonsense.total);
    }

    List<ContainerRow> containers() {
        return book.tenures.values().stream()
                .filter(this::isShown)
                .map(this::container)
                .toList();
    }

    private boolean isShown(LeaseState tenure) {
        return inScope.test(tenure.shape.scope());
    }

    private WorkerRow worker(IncarnationState life) {
        boolean alive = life.is(MemberState.ACTIVE);
        Report report = life.report;
        OptionalDouble utilization = book.loads.utilization(life.worker, nowNanos);
        InvalidTelemetry.Tally nonsense = orchestrator.nonsense.byWorker.getOrDefault(life.worker, new InvalidTelemetry.Tally(0, ""));
        return new WorkerRow(
                life.worker,
                stateOf(life),
                alive,
                rounded((nowNanos - life.heardNanos) / 1e9),
                alive && life.tickMs >= 0 ? rounded(life.tickMs) : null,
                alive && utilization.isPresent() ? rounded(utilization.getAsDouble()) : null,
                report == null ? 0 : rounded(report.getOldestUnsavedSeconds()),
                report == null ? 0 : report.getEntities(),
                life.owns.stream()
                        .filter(this::isShown)
                        .map(tenure -> tenure.id)
                        .toList(),
                life.owns.size(),
                Topics.hex(life.incarnation),
                life.member.getAddress(),
                life.capacity,
                book.has(Keys.CORDON + life.worker),
                book.has(Keys.DRAIN + life.worker),
                life.member.getReason(),
                life.history.stream().map(Views::rounded).toList(),
                nonsense.count(),
                nonsense.last());
    }

    private String stateOf(IncarnationState life) {
        if (life.member.getReason().equals(Orchestrator.LEFT)) return "left";
        if (life.member.getIncompatible()) return "refused";
        if (!life.is(MemberState.ACTIVE)) return life.is(MemberState.DYING) ? "dying" : "dead";
        if (life.suspect || nowNanos - life.heardNanos > life.member.getTimeoutMs() * 1_000_000 / 3) return "silent";
        if (life.isLeaving() || book.has(Keys.DRAIN + life.worker))
            return life.owns.isEmpty() && life.drains.isEmpty() ? "drained" : "draining";
        if (book.has(Keys.CORDON + life.worker)) return "cordoned";
        return Spares.isSpare(book, life, nowNanos) ? "spare" : "active";
    }

    private String stateOf(LeaseState tenure) {
        IncarnationState owner = book.unfenced(tenure.lease.getOwner());
        boolean draining = book.unfenced(tenure.lease.getDrainingFrom()) != null;
        if (owner == null && book.has(Keys.PARKED + tenure.id)) return "parked";
        if (owner == null) return draining && !tenure.lease.getAuthored() ? "retiring" : "unowned";
        if (owner.is(MemberState.DYING)) return "recovering";
        if (draining) return "moving";
        // An orchestrator that has just started has no report yet, and no cause to think anything amiss.
        return owner.report == null || owner.hasRestored(tenure) ? "active" : "restoring";
    }

    ContainerRow container(LeaseState tenure) {
        Lease lease = tenure.lease;
        IncarnationState source = book.unfenced(lease.getDrainingFrom());
        PinOrder pin = book.find(Keys.PIN + tenure.id, PinOrder.class);
        Double utilization = book.loads.containerUtilization(tenure.id);
        Box box = tenure.shape.box();
        return new ContainerRow(
                tenure.id,
                lease.getWorker(),
                lease.getEpoch(),
                stateOf(tenure),
                Snapshots.hintOf(book, tenure.shape).toString(),
                tenure.shape.scope(),
                List.of(box.x(), box.y(), box.z()),
                List.of(box.sizeX(), box.sizeY(), box.sizeZ()),
                utilization == null ? null : Math.round(utilization * 1e6) / 1e6,
                tenure.entities,
                source == null ? "" : source.worker,
                pin == null ? "" : pin.getWorker(),
                tenure.follows);
    }

    private AssignmentCard assignment() {
        Plan plan = orchestrator.dealer.plan;
        return new AssignmentCard(
                book.moves.stream()
                        .filter(move -> book.wallMs - move.at() < RECENT_MS)
                        .toList(),
                plan.deferred().size(),
                plan.saturated().stream()
                        .map(row -> new SaturatedRow(
                                row.container(),
                                row.scope(),
                                row.worker(),
                                rounded(row.utilization()),
                                row.cause().label(),
                                row.reason(),
                                row.containers()))
                        .toList());
    }

    private CohesionCard cohesion() {
        Cohesion cohesion = orchestrator.cohesion;
        Set<Long> split = cohesion.split();
        List<GroupRow> groups = new ArrayList<>();
        cohesion.groups()
                .forEach((group, shares) -> groups.add(new GroupRow(
                        group,
                        shares.stream()
                                .mapToLong(share -> share.report().getMembers())
                                .sum(),
                        shares.stream()
                                .flatMap(share -> share.report().getContainers().stream())
                                .distinct()
                                .toList(),
                        shares.stream().map(share -> share.holder().worker).toList(),
                        split.contains(group))));
        Map<String, PortalRow> portals = new TreeMap<>();
        for (IncarnationState life : book.active.values()) {
            if (life.report != null)
                life.report.getPortals().forEach(portal -> portals.putIfAbsent(portal.getName(), portal(portal)));
        }
        return new CohesionCard(
                cohesion.holds(nowNanos).values().stream()
                        .map(held -> new HoldRow(
                                held.getContainer(), rounded(held.getSeconds()), held.getWorker(), held.getReason()))
                        .toList(),
                groups,
                List.copyOf(portals.values()),
                orchestrator.dealer.plan.oversize());
    }

    private PortalRow portal(PortalReport portal) {
        List<String> workers = portal.getContainers().stream()
                .map(book.tenures::get)
                .filter(Objects::nonNull)
                .map(tenure -> tenure.lease.getWorker())
                .filter(worker -> !worker.isEmpty())
                .distinct()
                .toList();
        return new PortalRow(
                portal.getName(),
                portal.getState(),
                portal.getWaitingFor(),
                List.copyOf(portal.getContainers()),
                workers,
                workers.size() > 1);
    }

    static ScaleCard scale(@Nullable ScaleDecision scale) {
        if (scale == null) return new ScaleCard("none", 0, 0, "nothing is measured yet", "", "", "", 0, "");
        Saturation blocked = scale.blocked();
        return new ScaleCard(
                scale.action().label(),
                rounded(scale.peak()),
                rounded(scale.mean()),
                scale.reason(),
                blocked == null ? "" : blocked.container(),
                blocked == null ? "" : blocked.cause().label(),
                blocked == null ? "" : blocked.reason(),
                scale.desiredWorkers(),
                Objects.requireNonNullElse(scale.retire(), ""));
    }

    private static double rounded(double figure) {
        return Math.round(figure * 1e3) / 1e3;
    }
}
