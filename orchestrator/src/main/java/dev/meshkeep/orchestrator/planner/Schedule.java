package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Mesh.NONE;

import dev.meshkeep.orchestrator.planner.Move.Kind;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Turns an allocation into moves, and starts as many as the budget allows. An item's containers always start together. */
final class Schedule {
    private record Step(int item, Kind kind, double relief) {}

    final List<Move> now = new ArrayList<>();
    final List<Move> deferred = new ArrayList<>();

    private final Allocation allocation;
    private final Mesh mesh;
    private final PlannerSettings settings;
    private final Reasons reasons;
    private final int[] inFlightOn;
    private int inFlight;

    Schedule(Allocation allocation, PlannerSettings settings, List<Plan.Load> loads) {
        this.allocation = allocation;
        this.settings = settings;
        mesh = allocation.mesh;
        reasons = new Reasons(allocation, loads);
        inFlightOn = new int[allocation.workers];
        Kind[] urgency = new Kind[allocation.items.count];
        double[] relief = new double[allocation.items.count];
        for (int c = 0; c < mesh.containers.length; c++) {
            if (mesh.inFlight(c)) count(mesh.owner[c], mesh.place[c]);
            if (!moves(c)) continue;
            int item = allocation.items.itemOf[c];
            if (urgency[item] == null || kind(c).compareTo(urgency[item]) < 0) urgency[item] = kind(c);
            if (mesh.owner[c] != NONE) {
                relief[item] = loads.get(mesh.owner[c]).before()
                        - loads.get(allocation.at(item)).before();
            }
        }
        List<Step> steps = new ArrayList<>();
        for (int item = 0; item < urgency.length; item++) {
            if (urgency[item] != null) steps.add(new Step(item, urgency[item], relief[item]));
        }
        steps.sort(Comparator.comparing(Step::kind).thenComparingDouble(step -> -step.relief));
        steps.forEach(this::add);
    }

    private boolean moves(int container) {
        return !mesh.stays(container) && mesh.owner[container] != allocation.at(allocation.items.itemOf[container]);
    }

    private Kind kind(int container) {
        if (mesh.owner[container] == NONE) return Kind.ORPHAN;
        return mesh.is(mesh.owner[container], Mode.DRAINING)
                ? Kind.DRAIN
                : allocation.why[allocation.items.itemOf[container]];
    }

    private void add(Step step) {
        int to = allocation.at(step.item);
        int[] members = allocation.items.members(step.item);
        // A split group is a broken promise, and a drain runs against a deadline: neither waits for the budget.
        boolean start = step.kind.compareTo(Kind.DRAIN) <= 0 || isSplit(members) || hasRoom(members, to);
        String evidence = reasons.evidence(step.item);
        for (int c : members) {
            if (!moves(c)) continue;
            ContainerState container = mesh.containers[c];
            Move move = new Move(
                    container.id(),
                    container.owner(),
                    mesh.workers[to].id(),
                    kind(c),
                    reasons.of(c, kind(c), evidence));
            (start ? now : deferred).add(move);
            if (start && mesh.owner[c] != NONE) count(mesh.owner[c], to);
        }
    }

    private boolean isSplit(int[] members) {
        for (int c : members) {
            if (mesh.place[c] != mesh.place[members[0]]) return true;
        }
        return false;
    }

    /** An item larger than a budget goes once it has that budget to itself. */
    private boolean hasRoom(int[] members, int to) {
        int size = members.length;
        boolean room = fits(inFlight, size, settings.maxMovesInFlight())
                && fits(inFlightOn[to], size, settings.maxMovesPerWorker());
        for (int c : members) room &= !moves(c) || fits(inFlightOn[mesh.owner[c]], size, settings.maxMovesPerWorker());
        return room;
    }

    private static boolean fits(int used, int size, int budget) {
        return used == 0 || used + size <= budget;
    }

    private void count(int from, int to) {
        inFlight++;
        inFlightOn[from]++;
        inFlightOn[to]++;
    }
}
