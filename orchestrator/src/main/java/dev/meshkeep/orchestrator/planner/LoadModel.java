package dev.meshkeep.orchestrator.planner;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns workers' tick times into the utilization of each container: the 90th percentile of 20 s, shared by cost. A
 * container keeps its last figure when it moves or its worker dies. Not thread-safe.
 */
public final class LoadModel {
    private static final long WINDOW_NANOS = 20_000_000_000L;
    /** Bounds the window, so that a flood of reports costs neither memory nor time. */
    private static final long MIN_GAP_NANOS = 50_000_000L;

    private static final int MIN_SAMPLES = 3;
    private static final double MAX_UTILIZATION = 1000;
    private static final double MAX_COST = 1e9;

    private record Sample(long atNanos, double utilization) {}

    private static final class Window {
        final Deque<Sample> samples = new ArrayDeque<>();
        Map<String, Double> shares = Map.of();
    }

    private final Map<String, Window> windows = new HashMap<>();
    private final Map<String, Double> containers = new HashMap<>();

    /** What a container costs if its worker reports only what is in it. */
    public static double cost(int players, int bots, int serverDriven, int others) {
        return 1 + 4.0 * players + 2.0 * bots + serverDriven + 0.5 * others;
    }

    /**
     * Takes one report.
     *
     * @param utilization the worker's tick time over its tick period
     * @param leased the containers that the orchestrator knows it to own; one without a reported cost costs 1
     * @param costs as reported
     * @return how many things were ignored: a report with a senseless figure or within 50 ms of the last, and each
     *     senseless cost or container that is not the worker's
     */
    public int record(
            String worker,
            double capacity,
            double utilization,
            Set<String> leased,
            Map<String, Double> costs,
            long nowNanos) {
        boolean sensible = utilization >= 0
                && utilization <= MAX_UTILIZATION
                && capacity >= WorkerState.MIN_CAPACITY
                && capacity <= WorkerState.MAX_CAPACITY;
        if (!sensible) return 1;
        Window window = windows.computeIfAbsent(worker, id -> new Window());
        Sample last = window.samples.peekLast();
        if (last != null && nowNanos - last.atNanos < MIN_GAP_NANOS) return 1;

        Map<String, Double> shares = new HashMap<>();
        int used = 0;
        double total = 0;
        for (String container : leased) {
            double cost = costs.getOrDefault(container, Double.NaN);
            if (cost >= 0 && cost <= MAX_COST) used++;
            else cost = 1;
            cost = Math.max(cost, 1 / MAX_COST);
            shares.put(container, cost);
            total += cost;
        }
        double sum = total;
        shares.replaceAll((container, cost) -> cost / sum);
        restate(window, leased, capacity, nowNanos);
        window.shares = shares;
        window.samples.add(new Sample(nowNanos, utilization));
        utilization(worker, nowNanos)
                .ifPresent(p90 -> shares.forEach((container, share) ->
                        containers.put(container, Math.min(ContainerState.MAX_UTILIZATION, p90 * capacity * share))));
        return costs.size() - used;
    }

    /**
     * Rewrites the window as if the worker had always had today's containers. Otherwise a worker that has shed load would
     * look as busy as before for 18 s, and be made to shed it again and again.
     */
    private void restate(Window window, Set<String> leased, double capacity, long nowNanos) {
        double kept = 1;
        for (Map.Entry<String, Double> share : window.shares.entrySet()) {
            if (!leased.contains(share.getKey())) kept -= share.getValue();
        }
        double gained = 0;
        for (String container : leased) {
            if (!window.shares.containsKey(container)) gained += containers.getOrDefault(container, 0.0) / capacity;
        }
        for (int left = window.samples.size(); left > 0; left--) {
            Sample sample = window.samples.remove();
            if (nowNanos - sample.atNanos < WINDOW_NANOS) {
                window.samples.add(new Sample(sample.atNanos, sample.utilization * Math.max(0, kept) + gained));
            }
        }
    }

    /** The share of its tick that a worker uses. Empty while it has under 3 samples: it is unmeasured, not idle. */
    public OptionalDouble utilization(String worker, long nowNanos) {
        Window window = windows.get(worker);
        if (window == null) return OptionalDouble.empty();
        double[] sorted = window.samples.stream()
                .filter(sample -> nowNanos - sample.atNanos < WINDOW_NANOS)
                .mapToDouble(Sample::utilization)
                .sorted()
                .toArray();
        return sorted.length < MIN_SAMPLES
                ? OptionalDouble.empty()
                : OptionalDouble.of(sorted[(sorted.length * 9 + 9) / 10 - 1]);
    }

    /** The figure for {@link ContainerState#utilization}: null if the container was never measured. */
    public @Nullable Double containerUtilization(String container) {
        return containers.get(container);
    }

    /** For a worker that has died or left. Its containers keep their figures. */
    public void forgetWorker(String worker) {
        windows.remove(worker);
    }

    /** For a container that no longer exists. */
    public void forgetContainer(String container) {
        containers.remove(container);
    }
}
