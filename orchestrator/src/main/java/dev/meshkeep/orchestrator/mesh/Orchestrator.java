package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Bundles;
import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hint;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.ClearOrder;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.HintOrder;
import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides membership and leases. Heartbeats, records of the assignments topic, finished steps and a time go in;
 * {@link Decisions} come out. The same calls give the same decisions. One thread at a time may call.
 *
 * <p>It starts as a standby, which only follows. To lead, make sure that no earlier leader can commit, {@link #replay}
 * the topic to its end and call {@link #lead}. Leading or not, call {@link #listened} about four times a second and
 * {@link #decide} after each batch of input, or every few tens of milliseconds. All times but {@code wallMs} come from
 * one monotonic clock.
 */
public final class Orchestrator {
    /** The reason in the member record of a worker that shut down by itself. */
    public static final String LEFT = "it left";

    /** The reason in that of a worker whose crash was noticed before the timeout. */
    public static final String CRASHED = "its lifeline was cut, and its heartbeats stopped";

    private static final long CHORES_NANOS = 1_000_000_000L;

    final AssignmentTable table = new AssignmentTable();
    final InvalidTelemetry invalid = new InvalidTelemetry();
    final Cohesion cohesion = new Cohesion(table);
    final Parking parking = new Parking(table);
    final PlanExecutor planExecutor;
    final Clearing clearing;
    final OrchestratorSettings settings;

    private final List<ContainerState> world;
    private final Membership membership;
    private final Lifelines lifelines;
    private final Liveness liveness;
    private final Reports reports = new Reports(table, invalid);
    private final Schemas schemas = new Schemas(table, invalid);
    private final Leases leases;
    private final Demand demand;
    private final List<Long> fences = new ArrayList<>();
    private final Map<Long, Long> sweeps = new LinkedHashMap<>();
    private final long timeoutNanos;
    private long term;
    private boolean begun;
    private long begunNanos;
    private long choresNanos;

    /** @param world the authored containers; if there are none, those that the topic has stay as they are */
    public Orchestrator(OrchestratorSettings settings, List<ContainerState> world, int telemetryPartitions) {
        this.world = List.copyOf(world);
        this.settings = settings;
        timeoutNanos = settings.workerTimeout().toNanos();
        membership = new Membership(table, settings, invalid, schemas, parking);
        lifelines = new Lifelines(table, timeoutNanos);
        liveness = new Liveness(table, membership, lifelines, settings.workerTimeout(), telemetryPartitions);
        leases = new Leases(table, membership, settings);
        demand = new Demand(table, leases, invalid, settings.idleTimeout());
        planExecutor = new PlanExecutor(table, membership, leases, cohesion, settings);
        clearing = new Clearing(table, membership);
    }

    /** Takes the next committed record of the assignments topic. A leader skips all but operators' orders. */
    public void replay(String key, @Nullable Assignment value, long nowNanos) {
        table.nowNanos = nowNanos;
        Object body = value == null ? null : value.getBody();
        boolean ownWork = !Keys.isOrder(key) || (body instanceof ClearOrder && table.has(key));
        // An import brings the schemas of its records.
        boolean imported = SchemaCatalog.isKey(key)
                && (!table.has(key) || (body instanceof PublishedSchema schema && schema.getInUse()));
        if (isLeading() && ownWork && !imported) return;
        if (body instanceof HintOrder order && !invalid.passes("", () -> Hint.parse(order.getHint()))) return;
        table.apply(key, value);
    }

    /** Takes the lead. The term is the sender number under which its steps reach the store: random, and never 0. */
    public void lead(long term) {
        this.term = term;
    }

    public boolean isLeading() {
        return term != 0;
    }

    /** Takes a heartbeat that was read from a partition of the telemetry topic. */
    public void heard(Heartbeat heartbeat, int partition, long nowNanos) {
        table.nowNanos = nowNanos;
        if (!reports.isSound(heartbeat)) return;
        IncarnationState incarnationState = table.incarnationStates.get(heartbeat.getIncarnation());
        if (incarnationState != null) incarnationState.everHeard = true;
        if (incarnationState == null) {
            if (isLeading()) membership.knock(heartbeat);
        } else if (!incarnationState.worker.equals(heartbeat.getWorker())) {
            invalid.count(heartbeat.getWorker(), "it uses the incarnation of another worker");
        } else if (incarnationState.is(MemberState.ACTIVE)) {
            leases.heard(incarnationState);
            liveness.heard(incarnationState, partition);
            reports.heard(incarnationState, heartbeat);
        } else {
            incarnationState.heardNanos = nowNanos;
        }
    }

    /** Counts a telemetry record that is no heartbeat. */
    public void undecodable(String cause) {
        invalid.count("", cause);
    }

    /** A probe that the caller wrote to a telemetry partition has come back, after everything written before it. */
    public void listened(int partition, long sentNanos, long nowNanos) {
        table.nowNanos = nowNanos;
        liveness.listened(partition, sentNanos);
    }

    /** An incarnation has opened its lifeline. Says whether it is a member, and so may have one. */
    public boolean lifelineOpened(long incarnation) {
        IncarnationState worker = activeOrNull(incarnation);
        if (worker != null) lifelines.opened(worker);
        return worker != null;
    }

    /** An incarnation's lifeline has ended, and neither end asked for that. */
    public void lifelineCut(long incarnation, long nowNanos) {
        table.nowNanos = nowNanos;
        IncarnationState worker = activeOrNull(incarnation);
        if (worker != null) lifelines.cut(worker);
    }

    private @Nullable IncarnationState activeOrNull(long incarnation) {
        IncarnationState worker = table.incarnationStates.get(incarnation);
        return worker != null && worker.is(MemberState.ACTIVE) ? worker : null;
    }

    /** Whether a worker's time is up but for a probe to prove it, so that one should go at once. */
    public boolean awaitsProbe(long nowNanos) {
        return begun && liveness.awaitsProof(nowNanos);
    }

    /** A {@link Decisions.FenceStep} is done. */
    public void fenced(long incarnation) {
        fences.add(incarnation);
    }

    /** A {@link Decisions.ClearStep} is done. */
    public void cleared(long id, long deleted) {
        sweeps.put(id, deleted);
    }

    /** A standby's decisions are empty. */
    public Decisions decide(long nowNanos, long wallMs) {
        table.nowNanos = nowNanos;
        table.wallMs = wallMs;
        if (!isLeading()) {
            table.active.values().forEach(reports::read);
            liveness.findSuspects();
            planExecutor.observe();
            return table.take();
        }
        boolean afterDeath = !begun;
        if (!begun) begin();
        for (long incarnation : fences) {
            clearing.fenced(incarnation);
            if (!membership.bury(incarnation)) continue;
            leases.fenced(Objects.requireNonNull(table.incarnationStates.get(incarnation)));
            afterDeath = true;
        }
        fences.clear();
        sweeps.forEach(clearing::cleared);
        if (!sweeps.isEmpty()) schemas.cleared();
        sweeps.clear();
        // First, since a worker that has left is condemned before its report is taken in.
        table.active.values().stream()
                .map(incarnationState -> incarnationState.unread)
                .filter(Objects::nonNull)
                .forEach(schemas::reported);
        membership.decide(clearing.pending() == null);
        clearing.decide(term);
        boolean news = false;
        for (IncarnationState incarnationState : table.active.values()) {
            Report report = reports.read(incarnationState);
            if (report == null) continue;
            demand.reported(incarnationState, report);
            leases.reported(incarnationState, report);
            parking.reported(incarnationState, report);
            news = true;
        }
        if (news) table.recoveries.check();
        liveness.judge();
        leases.fenceStuckDrains();
        boolean informed = nowNanos - begunNanos >= timeoutNanos
                || table.active.values().stream()
                        .allMatch(
                                incarnationState -> incarnationState.report != null || incarnationState.owns.isEmpty());
        if (informed && nowNanos - choresNanos >= CHORES_NANOS) chores();
        planExecutor.deal(afterDeath, informed);
        return table.take();
    }

    private void begin() {
        begun = true;
        begunNanos = table.nowNanos;
        choresNanos = table.nowNanos;
        for (LeaseState leaseState : List.copyOf(table.leaseStates.values())) {

            if (leaseState.isDraining() && table.unfenced(leaseState.lease.getDrainingFrom()) == null)
                leases.restate(leaseState, leaseState.lease.getContainer(), leaseState.lease.getAuthored(), 0);
        }
        membership.begin();
        liveness.begin();
        demand.begin(world);
    }

    private void chores() {
        choresNanos = table.nowNanos;
        cohesion.publish();
        demand.retireIdle();
        membership.tidy();
        clearing.tidy();
    }

    /** How many records a clear deleted, or null while it is not done. */
    public @Nullable Long clearedBy(long id) {
        ClearOrder order = table.find(Keys.clear(id), ClearOrder.class);
        return order != null && order.getDone() ? order.getDeleted() : null;
    }

    /** The mesh as people see it, with the containers of some scopes. */
    public MeshView view(Predicate<String> scopes, long nowNanos) {
        return new Views(this, scopes, nowNanos).build();
    }

    /** The containers of one scope. */
    public List<MeshView.ContainerRow> containers(String scope, long nowNanos) {
        return new Views(this, scope::equals, nowNanos).containers();
    }

    public MeshView.@Nullable ContainerRow container(String id, long nowNanos) {
        LeaseState leaseState = table.leaseStates.get(id);
        return leaseState == null ? null : new Views(this, scope -> true, nowNanos).container(leaseState);
    }

    /** The container that a person most likely means by some of its id or its part's, while looking at a scope. */
    public MeshView.@Nullable ContainerRow find(String text, String scope, long nowNanos) {
        return Finder.best(table.leaseStates.values(), text, scope)
                .map(leaseState -> container(leaseState.id, nowNanos))
                .orElse(null);
    }

    /** What a drain of this worker waits for, or would if it were ordered now. Empty if nothing is in its way. */
    public String drainWaitsFor(String worker, long nowNanos) {
        return new Obstacles(this, nowNanos).ofDrain(worker);
    }

    /** The same for a pin. */
    public String pinWaitsFor(String container, String worker, long nowNanos) {
        Snapshot mesh = snapshot(nowNanos);
        Snapshot pinned = mesh.withContainers(mesh.containers().stream()
                .map(one -> one.id().equals(container) ? one.withPin(worker) : one)
                .toList());
        return new Obstacles(this, nowNanos).ofPin(container, worker, new Bundles(pinned));
    }

    /** The workers that have been silent for long enough to get nothing new. */
    public List<String> suspects() {
        return table.active.values().stream()
                .filter(incarnationState -> incarnationState.suspect)
                .map(incarnationState -> incarnationState.worker)
                .toList();
    }

    /** What workers have set aside in the containers that they have. The store knows whether each still is. */
    public List<MeshView.SetAsideRow> setAside() {
        List<MeshView.SetAsideRow> rows = new ArrayList<>();
        for (IncarnationState owner : table.active.values()) {
            if (owner.report == null) continue;
            owner.report
                    .getSetAside()
                    .forEach(entity -> rows.add(new MeshView.SetAsideRow(
                            entity.getKey(),
                            entity.getEpoch(),
                            entity.getContainer(),
                            owner.worker,
                            entity.getReason())));
        }
        return rows;
    }

    public Routing routing() {
        return new Routing(table);
    }

    public boolean hasContainer(String id) {
        return table.leaseStates.containsKey(id);
    }

    public boolean hasWorker(String id) {
        return table.active.containsKey(id);
    }

    /** What the planner would be asked now. */
    public Snapshot snapshot(long nowNanos) {
        return Snapshots.of(table, cohesion, nowNanos);
    }

    public boolean isParked(String container) {
        return table.has(Keys.PARKED + container);
    }

    /** The schemas that workers have declared for a type. */
    public List<StateSchema> schemasOf(String typeName) {
        return List.copyOf(table.catalog.of(typeName));
    }
}
