package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.MemberState;
import java.util.Comparator;
import java.util.Optional;

/** Chooses the worker for a login. The choice is advice: a claim works on any worker. */
public final class Routing {
    /** A live worker. */
    public record Target(String workerId, String address) {}

    /** Smaller differences in utilization are noise, and the number of entities decides. */
    private static final double UTILIZATION_STEP = 0.1;

    private final AssignmentTable table;

    Routing(AssignmentTable table) {
        this.table = table;
    }

    /** Nothing if it has been declared dead. */
    public Optional<Target> incarnation(long incarnation) {
        return Optional.ofNullable(table.incarnationStates.get(incarnation))
                .filter(worker -> worker.is(MemberState.ACTIVE))
                .map(Routing::targetOf);
    }

    /** Nothing if the container has no owner, or one that is silent or on its way out. */
    public Optional<Target> ownerOf(String container) {
        return Optional.ofNullable(table.leaseStates.get(container))
                .map(leaseState -> table.unfenced(leaseState.lease.getOwner()))
                .filter(this::takesLogins)
                .map(Routing::targetOf);
    }

    /**
     * Counts the login against the worker until its next report, so that a burst is spread.
     *
     * @param typeName a type that its build should have, or empty
     */
    public Optional<Target> leastLoaded(String typeName, long nowNanos) {
        Optional<IncarnationState> chosen = table.active.values().stream()
                .filter(this::takesLogins)
                .min(Comparator.comparing((IncarnationState worker) ->
                                worker.member.getAddress().isEmpty())
                        .thenComparing(worker -> !typeName.isEmpty()
                                && !worker.types(table.catalog).containsKey(typeName))
                        .thenComparing(worker -> table.has(Keys.CORDON + worker.worker))
                        .thenComparingDouble(worker -> Math.floor(
                                table.loads.utilization(worker.worker, nowNanos).orElse(0) / UTILIZATION_STEP))
                        .thenComparingDouble(worker -> worker.expectedEntities() / worker.capacity)
                        .thenComparing(worker -> worker.worker));
        chosen.ifPresent(IncarnationState::expectLogin);
        return chosen.map(Routing::targetOf);
    }

    private boolean takesLogins(IncarnationState worker) {
        return worker.canTake() && !table.has(Keys.DRAIN + worker.worker);
    }

    private static Target targetOf(IncarnationState worker) {
        return new Target(worker.worker, worker.member.getAddress());
    }
}
