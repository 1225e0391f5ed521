package dev.meshkeep.orchestrator.planner;

import dev.meshkeep.orchestrator.planner.WorkerState.Mode;

/** The second pass: evens out the load, if it is uneven enough to be worth the moves. */
final class Rebalance {
    private final Layout layout;
    private final PlannerSettings settings;

    Rebalance(Layout layout, PlannerSettings settings) {
        this.layout = layout;
        this.settings = settings;
    }

    void run(double minGain) {
        boolean any = false;
        for (int w = 0; w < layout.workers; w++) {
            layout.open[w] &= layout.mesh.is(w, Mode.ACTIVE);
            any |= layout.open[w];
        }
        if (!any) return;
        Level level = Level.of(layout);
        double peak = 0;
        for (int w = 0; w < layout.workers; w++) peak = Math.max(peak, layout.utilization(w));
        if (peak > level.fair() * Math.max(settings.tolerance(), 1 + minGain)) {
            new Shedding(layout, level.fair() * settings.target()).run();
        }
    }
}
