package dev.meshkeep.orchestrator.planner;

import org.jspecify.annotations.Nullable;

/**
 * A container as the planner sees it. Start from {@link #of} and add what is known.
 *
 * @param scope empty for the public world; containers are neighbours only within a scope
 * @param owner a worker that is not in the snapshot counts as dead
 * @param utilization the share of a tick that it takes on a worker of capacity 1, before its hint; if null, the mean of
 *     the measured containers stands in
 * @param movingTo the target of a move in flight, which uses up budget and is never redirected
 * @param pinnedTo the worker that it must be on, for as long as that worker lives and is not draining
 * @param carrier the container that holds its carrier, which it follows unless it is pinned
 */
public record ContainerState(
        String id,
        String scope,
        Box box,
        Hint hint,
        @Nullable String owner,
        @Nullable Double utilization,
        @Nullable String movingTo,
        @Nullable String pinnedTo,
        @Nullable String carrier) {
    public static final double MAX_UTILIZATION = 1e6;

    public ContainerState {
        if (utilization != null && !(utilization >= 0 && utilization <= MAX_UTILIZATION)) {
            throw new IllegalArgumentException("utilization must be from 0 to 1000000");
        }
    }

    /** An unowned container that has not been measured. */
    public static ContainerState of(String id, String scope, Box box, Hint hint) {
        return new ContainerState(id, scope, box, hint, null, null, null, null, null);
    }

    /** This container at rest on {@code worker}, with no move in flight. */
    public ContainerState withOwner(@Nullable String worker) {
        return new ContainerState(id, scope, box, hint, worker, utilization, null, pinnedTo, carrier);
    }

    public ContainerState withUtilization(@Nullable Double utilization) {
        return new ContainerState(id, scope, box, hint, owner, utilization, movingTo, pinnedTo, carrier);
    }

    public ContainerState withHint(Hint hint) {
        return new ContainerState(id, scope, box, hint, owner, utilization, movingTo, pinnedTo, carrier);
    }

    public ContainerState withMoveTo(@Nullable String worker) {
        return new ContainerState(id, scope, box, hint, owner, utilization, worker, pinnedTo, carrier);
    }

    public ContainerState withPin(@Nullable String worker) {
        return new ContainerState(id, scope, box, hint, owner, utilization, movingTo, worker, carrier);
    }

    public ContainerState withCarrier(@Nullable String container) {
        return new ContainerState(id, scope, box, hint, owner, utilization, movingTo, pinnedTo, container);
    }
}
