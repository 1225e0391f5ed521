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
import dev.meshkeep.orchestrator.planner.Autoscaler;
import dev.meshkeep.orchestrator.planner.Box;
import dev.meshkeep.orchestrator.planner.ContainerState;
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
    private final AssignmentTable table;
    private final Predicate<String> inScope;
    private final long nowNanos;
    private @Nullable Obstacles obstacles;

    Views(Orchestrator orchestrator, Predicate<String> inScope, long nowNanos) {
        this.orchestrator = orchestrator;
        this.inScope = inScope;
        this.nowNanos = nowNanos;
        table = orchestrator.table;
    }

    MeshView build() {
        Map<String, IncarnationState> newest = new TreeMap<>();
        for (IncarnationState incarnationState : table.incarnationStates.values()) {
            if (!incarnationState.is(MemberState.DEAD) || table.wallMs - incarnationState.changedAtMs < RECENT_MS)
                newest.merge(
                        incarnationState.worker, incarnationState, (a, b) -> a.changedAtMs > b.changedAtMs ? a : b);
        }
        newest.putAll(table.active);
        Map<String, Integer> scopes = new TreeMap<>();
        table.leaseStates.values().forEach(leaseState -> scopes.merge(leaseState.shape.scope(), 1, Integer::sum));
        Map<String, Integer> states = new TreeMap<>();
        table.leaseStates.values().forEach(leaseState -> states.merge(stateOf(leaseState), 1, Integer::sum));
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
                scale(orchestrator.planExecutor.scale),
                states,
                table.totals.card(),
                orchestrator.clearing.pending() != null,
                orchestrator.invalid.total);
    }

    List<ContainerRow> containers() {
        return table.leaseStates.values().stream()
                .filter(this::isShown)
                .map(this::container)
                .toList();
    }

    private boolean isShown(LeaseState leaseState) {
        return inScope.test(leaseState.shape.scope());
    }

    private WorkerRow worker(IncarnationState incarnationState) {
        boolean alive = incarnationState.is(MemberState.ACTIVE);
        Report report = incarnationState.report;
        OptionalDouble utilization = table.loads.utilization(incarnationState.worker, nowNanos);
        InvalidTelemetry.Tally invalid =
                orchestrator.invalid.byWorker.getOrDefault(incarnationState.worker, new InvalidTelemetry.Tally(0, ""));
        return new WorkerRow(
                incarnationState.worker,
                stateOf(incarnationState),
                alive,
                rounded(secondsSinceHeard(incarnationState)),
                incarnationState.everHeard,
                alive && incarnationState.tickMs >= 0 ? rounded(incarnationState.tickMs) : null,
                alive && utilization.isPresent() ? rounded(utilization.getAsDouble()) : null,
                report == null ? 0 : rounded(report.getOldestUnsavedSeconds()),
                report == null ? 0 : report.getEntities(),
                incarnationState.owns.stream()
                        .filter(this::isShown)
                        .map(leaseState -> leaseState.id)
                        .toList(),
                incarnationState.owns.size(),
                Topics.hex(incarnationState.incarnation),
                incarnationState.member.getAddress(),
                incarnationState.capacity,
                table.has(Keys.CORDON + incarnationState.worker),
                table.has(Keys.DRAIN + incarnationState.worker),
                alive && isDraining(incarnationState) ? obstacles().ofDrain(incarnationState.worker) : "",
                incarnationState.member.getReason(),
                incarnationState.history.stream().map(Views::rounded).toList(),
                invalid.count(),
                invalid.last());
    }

    /** One that died before this instance started was last heard no later than its death. */
    private double secondsSinceHeard(IncarnationState incarnationState) {
        double seconds = (nowNanos - incarnationState.heardNanos) / 1e9;
        return incarnationState.everHeard || incarnationState.is(MemberState.ACTIVE)
                ? seconds
                : Math.max(seconds, (table.wallMs - incarnationState.changedAtMs) / 1e3);
    }

    private boolean isDraining(IncarnationState incarnationState) {
        return incarnationState.isLeaving() || table.has(Keys.DRAIN + incarnationState.worker);
    }

    private Obstacles obstacles() {
        if (obstacles == null) obstacles = new Obstacles(orchestrator, nowNanos);
        return obstacles;
    }

    private String stateOf(IncarnationState incarnationState) {
        if (incarnationState.member.getReason().equals(Orchestrator.LEFT)) return "left";
        if (incarnationState.member.getIncompatible()) return "refused";
        if (!incarnationState.is(MemberState.ACTIVE)) return incarnationState.is(MemberState.DYING) ? "dying" : "dead";
        if (incarnationState.isSilent(nowNanos)) return "silent";
        if (isDraining(incarnationState))
            return incarnationState.owns.isEmpty() && incarnationState.drains.isEmpty() ? "drained" : "draining";
        if (table.has(Keys.CORDON + incarnationState.worker)) return "cordoned";
        return Spares.isSpare(table, incarnationState, nowNanos) ? "spare" : "active";
    }

    private String stateOf(LeaseState leaseState) {
        IncarnationState owner = table.unfenced(leaseState.lease.getOwner());
        boolean draining = table.unfenced(leaseState.lease.getDrainingFrom()) != null;
        if (owner == null && table.has(Keys.PARKED + leaseState.id)) return "parked";
        if (owner == null) return draining && !leaseState.lease.getAuthored() ? "retiring" : "unowned";
        if (owner.is(MemberState.DYING)) return "recovering";
        if (draining) return "moving";
        // An orchestrator that has just started has no report yet, and no cause to think anything amiss.
        return owner.report == null || owner.hasRestored(leaseState) ? "active" : "restoring";
    }

    ContainerRow container(LeaseState leaseState) {
        Lease lease = leaseState.lease;
        IncarnationState source = table.unfenced(lease.getDrainingFrom());
        PinOrder pin = table.find(Keys.PIN + leaseState.id, PinOrder.class);
        Double utilization = table.loads.containerUtilization(leaseState.id);
        Box box = leaseState.shape.box();
        return new ContainerRow(
                leaseState.id,
                lease.getWorker(),
                lease.getEpoch(),
                stateOf(leaseState),
                Snapshots.hintOf(table, leaseState.shape).toString(),
                leaseState.shape.scope(),
                lease.getContainer().getPart(),
                List.of(box.x(), box.y(), box.z()),
                List.of(box.sizeX(), box.sizeY(), box.sizeZ()),
                utilization == null ? null : Math.round(utilization * 1e6) / 1e6,
                leaseState.entities,
                source == null ? "" : source.worker,
                pin == null ? "" : pin.getWorker(),
                leaseState.follows);
    }

    private AssignmentCard assignment() {
        Plan plan = orchestrator.planExecutor.plan;
        return new AssignmentCard(
                table.moves.stream()
                        .filter(move -> table.wallMs - move.at() < RECENT_MS)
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
        for (IncarnationState incarnationState : table.active.values()) {
            if (incarnationState.report != null)
                incarnationState
                        .report
                        .getPortals()
                        .forEach(portal -> portals.putIfAbsent(portal.getName(), portal(portal)));
        }
        return new CohesionCard(
                cohesion.holds(nowNanos).values().stream()
                        .map(held -> new HoldRow(
                                held.getContainer(), rounded(held.getSeconds()), held.getWorker(), held.getReason()))
                        .toList(),
                groups,
                List.copyOf(portals.values()),
                orchestrator.planExecutor.plan.oversize(),
                orchestrator.planExecutor.bundles.byHint().entrySet().stream()
                        .map(group -> hintGroup(group.getKey(), group.getValue()))
                        .toList(),
                table.under(Keys.PIN, PinOrder.class).stream().map(this::pin).toList());
    }

    private MeshView.HintGroupRow hintGroup(String name, List<ContainerState> members) {
        List<String> containers = members.stream().map(ContainerState::id).toList();
        List<String> workers = ownersOf(containers);
        return new MeshView.HintGroupRow(name, containers, workers, workers.size() > 1);
    }

    private MeshView.PinRow pin(PinOrder pin) {
        String waitsFor = obstacles().ofPin(pin.getContainer(), pin.getWorker(), orchestrator.planExecutor.bundles);
        return new MeshView.PinRow(pin.getContainer(), pin.getWorker(), waitsFor);
    }

    private List<String> ownersOf(List<String> containers) {
        return containers.stream()
                .map(table.leaseStates::get)
                .filter(Objects::nonNull)
                .map(leaseState -> leaseState.lease.getWorker())
                .filter(worker -> !worker.isEmpty())
                .distinct()
                .toList();
    }

    private PortalRow portal(PortalReport portal) {
        List<String> workers = ownersOf(portal.getContainers());
        return new PortalRow(
                portal.getName(),
                portal.getState(),
                portal.getWaitingFor(),
                List.copyOf(portal.getContainers()),
                workers,
                workers.size() > 1);
    }

    private ScaleCard scale(@Nullable ScaleDecision scale) {
        if (scale == null) return new ScaleCard("none", "unknown", 0, 0, "nothing is measured yet", "", "", "", 0, "");
        Saturation blocked = scale.blocked();
        return new ScaleCard(
                scale.action().label(),
                statusOf(scale),
                rounded(scale.peak()),
                rounded(scale.mean()),
                scale.reason(),
                blocked == null ? "" : blocked.container(),
                blocked == null ? "" : blocked.cause().label(),
                blocked == null ? "" : blocked.reason(),
                scale.desiredWorkers(),
                Objects.requireNonNullElse(scale.retire(), ""));
    }

    private String statusOf(ScaleDecision scale) {
        if (scale.action() != ScaleDecision.Action.NONE) return scale.action().label();
        if (table.active.values().stream().allMatch(worker -> worker.isSilent(nowNanos))) return "unknown";
        if (scale.blocked() != null) return "blocked";
        if (scale.peak() <= Autoscaler.HOT) return "steady";
        return scale.desiredWorkers() >= orchestrator.settings.maxWorkers() ? "limit" : "busy";
    }

    private static double rounded(double figure) {
        return Math.round(figure * 1e3) / 1e3;
    }
}
