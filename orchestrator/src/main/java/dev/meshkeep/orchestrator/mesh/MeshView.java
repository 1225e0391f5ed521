package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.orchestrator.planner.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mesh at one moment, for people and tools. A figure that is not measured yet is null. */
public record MeshView(
        List<WorkerRow> workers,
        List<ContainerRow> containers,
        List<ScopeRow> scopes,
        AssignmentCard assignment,
        CohesionCard cohesion,
        List<ParkedRow> parked,
        ScaleCard scale,
        Map<String, Integer> containerStates,
        TotalsCard totals,
        boolean clearing,
        long nonsense) {

    /** Every value of {@link ContainerRow#state}. */
    public static final List<String> CONTAINER_STATES =
            List.of("active", "moving", "recovering", "restoring", "unowned", "parked", "retiring");

    /** A container that gets no owner, because it has ended two workers. */
    public record ParkedRow(String container, String reason) {}

    /** An entity that a worker's game failed to take, at this epoch of its record. */
    public record SetAsideRow(String key, long epoch, String container, String worker, String reason) {}

    /** What this instance has done in its present term as the leader. */
    public record TotalsCard(
            long moves,
            long deaths,
            long fences,
            long recoveries,
            double recoverySeconds,
            double lastRecoverySeconds) {}

    /**
     * A worker id, by its newest incarnation.
     *
     * @param state active, spare, silent, cordoned, draining, drained, dying, dead, left or refused
     * @param heard false if this instance has never heard it, so that the heartbeat is at least as old as its age says
     * @param waitsFor what keeps its drain from going on, or empty
     * @param reason why it joined or died
     * @param history its utilization, about once a second, the oldest first
     * @param nonsense how many things in its telemetry were ignored
     */
    public record WorkerRow(
            String id,
            String state,
            boolean alive,
            double heartbeatAgeSeconds,
            boolean heard,
            @Nullable Double tickMs,
            @Nullable Double utilization,
            double oldestDirtySeconds,
            int entities,
            List<String> containers,
            int containerCount,
            String incarnation,
            String address,
            double capacity,
            boolean cordoned,
            boolean drainOrdered,
            String waitsFor,
            String reason,
            List<Double> history,
            long nonsense,
            String lastNonsense) {}

    /**
     * A container and its lease.
     *
     * @param state active, moving, recovering (its owner is being fenced), restoring, unowned, parked or retiring
     * @param from the worker that still drains it, or empty
     */
    public record ContainerRow(
            String id,
            String worker,
            long epoch,
            String state,
            String hint,
            String scope,
            String part,
            List<Double> center,
            List<Double> size,
            @Nullable Double utilization,
            long entities,
            String from,
            String pinnedTo,
            String follows) {}

    /** A scope, and how many containers are leased in it. */
    public record ScopeRow(String scope, int containers) {}

    /**
     * What the planner did and could not do.
     *
     * @param moves the latest, the newest first
     * @param waiting how many more wait for the budget of moves in flight
     */
    public record AssignmentCard(List<MoveRow> moves, int waiting, List<SaturatedRow> saturated) {}

    /** A change of owner, at a time in Unix milliseconds. */
    public record MoveRow(String container, String from, String to, String reason, long at) {}

    /** Load that no move can spread. */
    public record SaturatedRow(
            String container,
            String scope,
            String worker,
            double utilization,
            String cause,
            String reason,
            List<String> containers) {}

    /** What binds containers to each other or to their worker. */
    public record CohesionCard(
            List<HoldRow> holds,
            List<GroupRow> groups,
            List<PortalRow> portals,
            List<Plan.Oversize> unsplittable,
            List<HintGroupRow> hintGroups,
            List<PinRow> pins) {}

    /** The containers whose hints name one group. */
    public record HintGroupRow(String group, List<String> containers, List<String> workers, boolean split) {}

    /** An operator's pin, with what keeps it from being obeyed, or empty. */
    public record PinRow(String container, String worker, String waitsFor) {}

    /** A hold, with the seconds that are left. */
    public record HoldRow(String container, double seconds, String worker, String reason) {}

    /** A cohesion group. */
    public record GroupRow(long group, long members, List<String> containers, List<String> workers, boolean split) {}

    /** A portal that is not closed. */
    public record PortalRow(
            String name,
            String state,
            String waitingFor,
            List<String> containers,
            List<String> workers,
            boolean split) {}

    /**
     * The autoscaler's verdict. What does not apply is empty.
     *
     * @param status the action or, if that is none, why: steady, busy (too busy, and not yet asking), blocked, limit (too busy,
     *     with the most workers allowed) or unknown (no worker is heard)
     */
    public record ScaleCard(
            String action,
            String status,
            double peak,
            double mean,
            String reason,
            String blockedBy,
            String blockedCause,
            String blockedReason,
            int desiredWorkers,
            String retire) {}
}
