package dev.meshkeep.lab.bench.planner;

import dev.meshkeep.orchestrator.planner.Move;
import dev.meshkeep.orchestrator.planner.Plan;
import dev.meshkeep.orchestrator.planner.Planner;
import dev.meshkeep.orchestrator.planner.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** The planner as the orchestrator runs it: one budgeted plan after another, until one has nothing to move. It serves one world. */
final class RunningPlanner {
    private static final int MAX_PLANS = 10_000;

    private final Planner planner;
    private Plan previous = new Plan(List.of(), List.of(), List.of(), List.of(), List.of());

    RunningPlanner(Planner planner) {
        this.planner = planner;
    }

    /** The layout after each plan. */
    List<int[]> plan(Scene scene, int[] before) {
        List<int[]> layouts = new ArrayList<>(List.of(before));
        Snapshot snapshot = scene.snapshot(before);
        while (layouts.size() < MAX_PLANS) {
            previous = planner.plan(snapshot, previous);
            if (previous.moves().isEmpty()) return layouts;
            int[] layout = layouts.get(layouts.size() - 1).clone();
            for (Move move : previous.moves())
                layout[Integer.parseInt(move.container().substring(1))] =
                        Integer.parseInt(move.to().substring(1));
            layouts.add(layout);
            snapshot = snapshot.after(previous.moves());
        }
        throw new IllegalStateException("the planner does not come to rest");
    }
}
