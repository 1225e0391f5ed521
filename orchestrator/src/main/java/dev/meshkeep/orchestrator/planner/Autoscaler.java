package dev.meshkeep.orchestrator.planner;

import static dev.meshkeep.orchestrator.planner.Reasons.figure;

import dev.meshkeep.orchestrator.planner.ScaleDecision.Action;
import dev.meshkeep.orchestrator.planner.ScaleDecision.Trend;
import dev.meshkeep.orchestrator.planner.WorkerState.Mode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says when the mesh should grow or shrink, having checked with a dry run of the planner that it would help. It has no
 * state or clock. A call after a spell of high or low load runs up to three plans, so call it once a second at most.
 */
public final class Autoscaler {
    /** The utilization above which a worker is too busy. */
    public static final double HOT = 0.7;

    public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
    private static final double COLD = 0.3;
    private static final double MIN_GAIN = 0.1;
    /** The mean to aim for where one more worker is too few to notice. */
    private static final double COMFORTABLE = 0.55;

    private final Planner planner;
    private final int minWorkers;
    private final int maxWorkers;
    private final Duration patience;

    public Autoscaler(Planner planner, int minWorkers, int maxWorkers) {
        this(planner, minWorkers, maxWorkers, DEFAULT_PATIENCE);
    }

    /** @param patience how long the load must stay high or low */
    public Autoscaler(Planner planner, int minWorkers, int maxWorkers, Duration patience) {
        if (minWorkers < 1 || maxWorkers < minWorkers || maxWorkers > Snapshot.MAX_WORKERS) {
            throw new IllegalArgumentException("the autoscaler needs 1 <= least workers <= most workers <= 10000");
        }
        this.planner = planner;
        this.minWorkers = minWorkers;
        this.maxWorkers = maxWorkers;
        this.patience = patience;
    }

    private record Reading(int workers, double peak, double mean, Trend trend) {
        ScaleDecision decide(
                Action action, int desired, String why, @Nullable String retire, @Nullable Saturation blocked) {
            String reason = "peak %s, mean %s: %s".formatted(figure(peak), figure(mean), why);
            return new ScaleDecision(action, desired, peak, mean, reason, retire, blocked, trend);
        }

        ScaleDecision stay(String why) {
            return decide(Action.NONE, workers, why, null, null);
        }
    }

    /** Decides for a snapshot, given the plan that the planner made for it. */
    public ScaleDecision decide(Snapshot snapshot, Plan plan, Trend trend, long nowNanos) {
        Map<String, Double> loads =
                plan.workers().stream().collect(Collectors.toMap(Plan.Load::worker, Plan.Load::before));
        List<WorkerState> staying = snapshot.workers().stream()
                .filter(w -> w.mode() != Mode.DRAINING)
                .toList();
        List<WorkerState> measured =
                staying.stream().filter(WorkerState::measured).toList();
        double peak = measured.stream()
                .mapToDouble(w -> loads.getOrDefault(w.id(), 0.0))
                .max()
                .orElse(0);
        double load = measured.stream()
                .mapToDouble(w -> loads.getOrDefault(w.id(), 0.0) * w.capacity())
                .sum();
        double mean = load == 0
                ? 0
                : load / measured.stream().mapToDouble(WorkerState::capacity).sum();
        int workers = staying.size();

        boolean changing = measured.size() < snapshot.workers().size();
        Action towards = changing ? Action.NONE : peak > HOT ? Action.GROW : mean < COLD ? Action.SHRINK : Action.NONE;
        boolean same = towards == trend.towards() && workers == trend.workers();
        Reading now = new Reading(workers, peak, mean, same ? trend : new Trend(towards, workers, nowNanos));
        if (workers < minWorkers) return now.decide(Action.GROW, minWorkers, "too few workers are running", null, null);
        if (changing) return now.stay("waiting for a worker to be measured or to finish draining");
        if (towards == Action.NONE) return now.stay("the load is within bounds");
        if (nowNanos - now.trend.sinceNanos() < patience.toNanos()) {
            String spell = towards == Action.GROW ? "peak has been over 0.70" : "mean has been under 0.30";
            return now.stay("the %s for under %d s".formatted(spell, patience.toSeconds()));
        }
        return towards == Action.GROW ? grow(snapshot, plan, now) : shrink(snapshot, plan, now);
    }

    private ScaleDecision grow(Snapshot snapshot, Plan plan, Reading now) {
        if (plan.peak() <= HOT) return now.stay("a rebalance is bringing the peak down to " + figure(plan.peak()));
        if (now.workers >= maxWorkers) return now.stay("the mesh has as many workers as it may");
        int desired = now.workers + 1;
        Plan trial = planner.plan(snapshot.withMoreWorkers(1));
        int comfortable = (int) Math.min(maxWorkers, Math.ceil(now.workers * now.mean / COMFORTABLE));
        if (!helps(plan, trial, now) && comfortable > desired) {
            desired = comfortable;
            trial = planner.plan(snapshot.withMoreWorkers(desired - now.workers));
        }
        String outcome = "with %s workers the peak would be %s".formatted(desired, figure(trial.peak()));
        if (helps(plan, trial, now)) return now.decide(Action.GROW, desired, outcome, null, null);
        Saturation blocked = trial.saturated().stream().findFirst().orElse(null);
        String why = "blocked, as " + outcome + (blocked == null ? "" : "; " + blocked.reason());
        return now.decide(Action.NONE, now.workers, why, null, blocked);
    }

    /** One container that nothing can help must not stop a mesh from growing when it is busy all over. */
    private static boolean helps(Plan plan, Plan trial, Reading now) {
        return plan.peak() - trial.peak() >= MIN_GAIN - 1e-9
                || (now.mean > HOT && hotWorkers(trial) < hotWorkers(plan));
    }

    private static long hotWorkers(Plan plan) {
        return plan.workers().stream().filter(load -> load.after() > HOT).count();
    }

    private ScaleDecision shrink(Snapshot snapshot, Plan plan, Reading now) {
        if (now.workers <= minWorkers) return now.stay("the mesh has as few workers as it may");
        Set<String> needed = snapshot.containers().stream()
                .map(c -> c.pinnedTo() != null ? c.pinnedTo() : c.hint().dedicated() ? c.owner() : null)
                .collect(Collectors.toSet());
        List<Plan.Load> free = plan.workers().stream()
                .filter(load -> !needed.contains(load.worker()))
                .toList();
        boolean anyDedicated =
                snapshot.containers().stream().anyMatch(c -> c.hint().dedicated());
        Optional<String> idlest =
                free.stream().min(Comparator.comparingDouble(Plan.Load::before)).map(Plan.Load::worker);
        if (idlest.isEmpty() || (anyDedicated && free.size() == 1)) {
            return now.stay("dedicated or pinned containers need every worker");
        }
        double peak =
                planner.plan(snapshot.draining(idlest.get()).withoutHolds()).peak();
        String outcome = "without %s the peak would be %s".formatted(idlest.get(), figure(peak));
        return peak < HOT ? now.decide(Action.SHRINK, now.workers - 1, outcome, idlest.get(), null) : now.stay(outcome);
    }
}
