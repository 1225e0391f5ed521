package dev.meshkeep.orchestrator.mesh;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.orchestrator.planner.ContainerState;
import dev.meshkeep.orchestrator.planner.Hold;
import dev.meshkeep.orchestrator.planner.Move;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Snapshot;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.state.Fit.Degree;
import dev.meshkeep.state.StateSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps containers from workers whose build cannot read what is in them. The planner knows nothing of builds: where it
 * picks such a worker, it is asked again with the container pinned to a fit one, or held where it is.
 */
final class Eligibility {
    /** How long a container without an owner waits for its last worker to come back, if no other build can read it. */
    private static final long WAIT_NANOS = 30_000_000_000L;

    private static final long RECONSIDER_NANOS = 10_000_000_000L;
    private static final double HOLD_SECONDS = 1;

    private record Pair(long reader, long writer) {}

    private final AssignmentTable table;
    private final Map<Pair, Degree> fits = new HashMap<>();
    private final Map<String, String> pins = new HashMap<>();
    private final Map<String, Integer> pinsByWorker = new HashMap<>();
    private final Set<String> held = new HashSet<>();
    private long memberChanges;
    private long decidedNanos;

    Eligibility(AssignmentTable table) {
        this.table = table;
    }

    /** The mesh with what has been learnt about unfit workers, and without the containers that must wait. */
    Snapshot constrain(Snapshot mesh) {
        if (memberChanges != table.memberChanges || table.nowNanos - decidedNanos >= RECONSIDER_NANOS) {
            memberChanges = table.memberChanges;
            decidedNanos = table.nowNanos;
            pins.clear();
            pinsByWorker.clear();
            held.clear();
            fits.clear();
        }
        List<ContainerState> containers = new ArrayList<>(mesh.containers().size());
        List<Hold> holds = new ArrayList<>(mesh.holds());
        for (ContainerState container : mesh.containers()) {
            LeaseState leaseState = requireNonNull(table.leaseStates.get(container.id()));
            IncarnationState owner = table.unfenced(leaseState.lease.getOwner());
            if (owner == null && waitsForItsBuild(leaseState)) continue;
            if (owner != null) leaseState.unreadSinceNanos = null;
            if (owner != null && !leaseState.unreadable.isEmpty() && !pins.containsKey(leaseState.id)) {
                best(leaseState)
                        .filter(better -> fit(better, leaseState).compareTo(fit(owner, leaseState)) < 0)
                        .ifPresent(better -> pin(leaseState, better));
            }
            if (held.contains(leaseState.id)) holds.add(new Hold(leaseState.id, HOLD_SECONDS));
            containers.add(pins.containsKey(leaseState.id) ? container.withPin(pins.get(leaseState.id)) : container);
        }
        return new Snapshot(mesh.workers(), containers, mesh.bindings(), holds);
    }

    /** Notes the moves of a plan that may not be made, and says whether there were any. */
    boolean objectsTo(Plan plan) {
        boolean any = false;
        for (Move move :
                Stream.concat(plan.moves().stream(), plan.deferred().stream()).toList()) {
            LeaseState leaseState = requireNonNull(table.leaseStates.get(move.container()));
            if (allows(requireNonNull(table.active.get(move.to())), leaseState)) continue;
            any = true;
            boolean mustGo = move.kind() == Move.Kind.ORPHAN || move.kind() == Move.Kind.DRAIN;
            Optional<IncarnationState> instead =
                    best(leaseState).filter(worker -> mustGo && allows(worker, leaseState));
            instead.ifPresentOrElse(worker -> pin(leaseState, worker), () -> held.add(leaseState.id));
        }
        return any;
    }

    /** No worker that could have the container reads it better. From a live owner it never goes to one that cannot read it. */
    boolean allows(IncarnationState worker, LeaseState leaseState) {
        Degree fit = fit(worker, leaseState);
        if (fit == Degree.ALWAYS) return true;
        IncarnationState owner = table.unfenced(leaseState.lease.getOwner());
        boolean ownerStays = owner != null && !owner.isLeaving() && !table.has(Keys.DRAIN + owner.worker);
        if (owner != null
                && (ownerStays || fit == Degree.NEVER)
                && fit(owner, leaseState).compareTo(fit) < 0) return false;
        return best(leaseState)
                .filter(better -> fit(better, leaseState).compareTo(fit) < 0)
                .isEmpty();
    }

    /** The worker that reads a container best and, among equals, has the least to do. */
    Optional<IncarnationState> best(LeaseState leaseState) {
        return table.active.values().stream()
                .filter(incarnationState ->
                        incarnationState.canTake() && !table.has(Keys.DRAIN + incarnationState.worker))
                .min(Comparator.comparing((IncarnationState incarnationState) -> fit(incarnationState, leaseState))
                        .thenComparing(incarnationState -> table.has(Keys.CORDON + incarnationState.worker))
                        .thenComparingDouble(incarnationState ->
                                (incarnationState.owns.size() + pinsByWorker.getOrDefault(incarnationState.worker, 0))
                                        / incarnationState.capacity));
    }

    private void pin(LeaseState leaseState, IncarnationState worker) {
        pins.put(leaseState.id, worker.worker);
        pinsByWorker.merge(worker.worker, 1, Integer::sum);
    }

    /** If an older build has taken the worker's id, the deploy is being rolled back and nobody will come. */
    private boolean waitsForItsBuild(LeaseState leaseState) {
        if (leaseState.schemas.isEmpty()
                || best(leaseState)
                        .filter(worker -> fit(worker, leaseState.schemas, false) == Degree.NEVER)
                        .isEmpty()) return false;
        if (leaseState.unreadSinceNanos == null) leaseState.unreadSinceNanos = table.nowNanos;
        String last = leaseState.lease.getOwner() == 0 ? leaseState.lease.getFrom() : leaseState.lease.getWorker();
        return !table.active.containsKey(last) && table.nowNanos - leaseState.unreadSinceNanos < WAIT_NANOS;
    }

    private Degree fit(IncarnationState worker, LeaseState leaseState) {
        boolean hasOwner = table.unfenced(leaseState.lease.getOwner()) != null;
        return worse(fit(worker, leaseState.schemas, hasOwner), fit(worker, leaseState.unreadable, false));
    }

    /** @param alive the entities are to be handed over, so those that a restore leaves alone count too */
    private Degree fit(IncarnationState worker, List<Long> schemas, boolean alive) {
        Degree worst = Degree.ALWAYS;
        for (long fingerprint : schemas) {
            StateSchema writer = table.catalog.find(fingerprint);
            if (writer == null || !(alive || isRestored(writer))) continue;
            StateSchema reader = worker.types(table.catalog).get(writer.name());
            // A build may have given a type up on purpose.
            worst = worse(
                    worst,
                    reader == null
                            ? Degree.SOMETIMES
                            : fits.computeIfAbsent(
                                    new Pair(reader.fingerprint(), fingerprint),
                                    pair -> reader.reading(writer).degree()));
        }
        return worst;
    }

    private static boolean isRestored(StateSchema schema) {
        return schema.info().getLifetime() == Lifetime.IN_WORLD || schema.info().getLifetime() == Lifetime.SCENE;
    }

    private static Degree worse(Degree one, Degree other) {
        return one.compareTo(other) >= 0 ? one : other;
    }
}
