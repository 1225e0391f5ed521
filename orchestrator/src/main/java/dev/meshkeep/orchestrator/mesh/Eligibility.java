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

    private final AssignmentTable book;
    private final Map<Pair, Degree> fits = new HashMap<>();
    private final Map<String, String> pins = new HashMap<>();
    private final Map<String, Integer> pinsByWorker = new HashMap<>();
    private final Set<String> held = new HashSet<>();
    private long memberChanges;
    private long decidedNanos;

    Eligibility(AssignmentTable book) {
        this.book = book;
    }

    /** The mesh with what has been learnt about unfit workers, and without the containers that must wait. */
    Snapshot constrain(Snapshot mesh) {
        if (memberChanges != book.memberChanges || book.nowNanos - decidedNanos >= RECONSIDER_NANOS) {
            memberChanges = book.memberChanges;
            decidedNanos = book.nowNanos;
            pins.clear();
            pinsByWorker.clear();
            held.clear();
            fits.clear();
        }
        List<ContainerState> containers = new ArrayList<>(mesh.containers().size());
        List<Hold> holds = new ArrayList<>(mesh.holds());
        for (ContainerState container : mesh.containers()) {
            LeaseState tenure = requireNonNull(book.tenures.get(container.id()));
            IncarnationState owner = book.unfenced(tenure.lease.getOwner());
            if (owner == null && waitsForItsBuild(tenure)) continue;
            if (owner != null) tenure.unreadSinceNanos = null;
            if (owner != null && !tenure.unreadable.isEmpty() && !pins.containsKey(tenure.id)) {
                best(tenure)
                        .filter(better -> fit(better, tenure).compareTo(fit(owner, tenure)) < 0)
                        .ifPresent(better -> pin(tenure, better));
            }
            if (held.contains(tenure.id)) holds.add(new Hold(tenure.id, HOLD_SECONDS));
            containers.add(pins.containsKey(tenure.id) ? container.withPin(pins.get(tenure.id)) : container);
        }
        return new Snapshot(mesh.workers(), containers, mesh.bindings(), holds);
    }

    /** Notes the moves of a plan that may not be made, and says whether there were any. */
    boolean objectsTo(Plan plan) {
        boolean any = false;
        for (Move move :
                Stream.concat(plan.moves().stream(), plan.deferred().stream()).toList()) {
            LeaseState tenure = requireNonNull(book.tenures.get(move.container()));
            if (allows(requireNonNull(book.active.get(move.to())), tenure)) continue;
            any = true;
            boolean mustGo = move.kind() == Move.Kind.ORPHAN || move.kind() == Move.Kind.DRAIN;
            Optional<IncarnationState> instead = best(tenure).filter(worker -> mustGo && allows(worker, tenure));
            instead.ifPresentOrElse(worker -> pin(tenure, worker), () -> held.add(tenure.id));
        }
        return any;
    }

    /** No worker that could have the container reads it better. From a live owner it never goes to one that cannot read it. */
    boolean allows(IncarnationState worker, LeaseState tenure) {
        Degree fit = fit(worker, tenure);
        if (fit == Degree.ALWAYS) return true;
        IncarnationState owner = book.unfenced(tenure.lease.getOwner());
        boolean ownerStays = owner != null && !owner.isLeaving() && !book.has(Keys.DRAIN + owner.worker);
        if (owner != null
                && (ownerStays || fit == Degree.NEVER)
                && fit(owner, tenure).compareTo(fit) < 0) return false;
        return best(tenure)
                .filter(better -> fit(better, tenure).compareTo(fit) < 0)
                .isEmpty();
    }

    /** The worker that reads a container best and, among equals, has the least to do. */
    Optional<IncarnationState> best(LeaseState tenure) {
        return book.active.values().stream()
                .filter(life -> life.canTake() && !book.has(Keys.DRAIN + life.worker))
                .min(Comparator.comparing((IncarnationState life) -> fit(life, tenure))
                        .thenComparing(life -> book.has(Keys.CORDON + life.worker))
                        .thenComparingDouble(life ->
                                (life.owns.size() + pinsByWorker.getOrDefault(life.worker, 0)) / life.capacity));
    }

    private void pin(LeaseState tenure, IncarnationState worker) {
        pins.put(tenure.id, worker.worker);
        pinsByWorker.merge(worker.worker, 1, Integer::sum);
    }

    /** If an older build has taken the worker's id, the deploy is being rolled back and nobody will come. */
    private boolean waitsForItsBuild(LeaseState tenure) {
        if (tenure.schemas.isEmpty()
                || best(tenure)
                        .filter(worker -> fit(worker, tenure.schemas, false) == Degree.NEVER)
                        .isEmpty()) return false;
        if (tenure.unreadSinceNanos == null) tenure.unreadSinceNanos = book.nowNanos;
        String last = tenure.lease.getOwner() == 0 ? tenure.lease.getFrom() : tenure.lease.getWorker();
        return !book.active.containsKey(last) && book.nowNanos - tenure.unreadSinceNanos < WAIT_NANOS;
    }

    private Degree fit(IncarnationState worker, LeaseState tenure) {
        boolean hasOwner = book.unfenced(tenure.lease.getOwner()) != null;
        return worse(fit(worker, tenure.schemas, hasOwner), fit(worker, tenure.unreadable, false));
    }

    /** @param alive the entities are to be handed over, so those that a restore leaves alone count too */
    private Degree fit(IncarnationState worker, List<Long> schemas, boolean alive) {
        Degree worst = Degree.ALWAYS;
        for (long fingerprint : schemas) {
            StateSchema writer = book.catalog.find(fingerprint);
            if (writer == null || !(alive || isRestored(writer))) continue;
            if (worker.types == null) worker.types = book.catalog.byTypeName(worker.member.getSchemas());
            StateSchema reader = worker.types.get(writer.name());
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
