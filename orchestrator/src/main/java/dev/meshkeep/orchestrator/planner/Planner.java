package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Decides which worker simulates which container. It has no state, clock or randomness: the same input gives the same
 * plan, and any thread may call it.
 *
 * <p>Every plan gives each orphan a worker if there is one, keeps bound containers on one worker, and leaves held and
 * moving containers alone.
 */
public final class Planner {
    private static final int MAX_PASSES = 8;
    private static final Plan NO_WORKERS = new Plan(List.of(), List.of(), List.of(), List.of(), List.of());

    private final PlannerSettings settings;

    public Planner(PlannerSettings settings) {
        this.settings = settings;
    }

    /** The first plan for a mesh. */
    public Plan plan(Snapshot snapshot) {
        return plan(snapshot, List.of(), 0);
    }

    /**
     * The next plan for a running mesh. It carries on with the moves that {@code previous} deferred, where they are still
     * possible, and does not shuffle large items for less than {@link PlannerSettings#minGain}.
     */
    public Plan plan(Snapshot snapshot, Plan previous) {
        return plan(snapshot, previous.deferred(), settings.minGain());
    }

    /** The allocation that the planner settles on while the load stays as it is, with all the moves that lead there. */
    public Plan settle(Snapshot snapshot) {
        if (snapshot.workers().isEmpty()) return NO_WORKERS;
        PlannerSettings unbudgeted = settings.withBudget(Integer.MAX_VALUE, Integer.MAX_VALUE);
        Allocation allocation = draft(snapshot, List.of(), 0);
        Plan plan = report(allocation, unbudgeted);
        for (int pass = 1; pass < MAX_PASSES && !plan.moves().isEmpty(); pass++) {
            List<Move> more = report(draft(snapshot.after(plan.moves()), List.of(), 0), unbudgeted)
                    .moves();
            if (more.isEmpty()) break;
            for (Move move : more) {
                allocation.move(
                        allocation.items.itemOf[allocation.mesh.container(move.container())],
                        allocation.mesh.worker(move.to()));
            }
            plan = report(allocation, unbudgeted);
        }
        return plan;
    }

    private Plan plan(Snapshot snapshot, List<Move> deferred, double minGain) {
        return snapshot.workers().isEmpty() ? NO_WORKERS : report(draft(snapshot, deferred, minGain), settings);
    }

    private Allocation draft(Snapshot snapshot, List<Move> deferred, double minGain) {
        Mesh mesh = new Mesh(snapshot);
        Allocation allocation = Constraints.apply(mesh, new Items(mesh, snapshot.bindings()));
        Dedication.apply(allocation);
        Constraints.resume(allocation, deferred);
        new Placement(allocation, settings).run();
        new Rebalance(allocation, settings).run(minGain);
        return allocation;
    }

    private static Plan report(Allocation allocation, PlannerSettings settings) {
        List<Plan.Load> loads = loads(allocation);
        Schedule schedule = new Schedule(allocation, settings, loads);
        Saturations saturations = new Saturations(allocation, loads);
        return new Plan(
                List.copyOf(schedule.now),
                List.copyOf(schedule.deferred),
                List.copyOf(saturations.rows),
                List.copyOf(saturations.oversize),
                loads);
    }

    private static List<Plan.Load> loads(Allocation allocation) {
        Mesh mesh = allocation.mesh;
        double[] before = new double[allocation.workers];
        double[] after = new double[allocation.workers];
        for (int c = 0; c < mesh.containers.length; c++) {
            if (mesh.owner[c] != NONE) before[mesh.owner[c]] += mesh.load[c];
            after[mesh.stays(c) ? mesh.place[c] : allocation.at(allocation.items.itemOf[c])] += mesh.load[c];
        }
        return IntStream.range(0, allocation.workers)
                .mapToObj(w -> new Plan.Load(
                        mesh.workers[w].id(), before[w] / allocation.capacity[w], after[w] / allocation.capacity[w]))
                .toList();
    }
}
