package dev.meshkeep.orchestrator.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The holds that workers have reported, as deadlines on the caller's monotonic clock. Workers send seconds left, so the
 * two clocks need not agree. Not thread-safe.
 */
public final class Holds {
    /** A hold that has not run out, and the worker that asked for it. */
    public record Live(String container, double seconds, String worker) {
        public Hold hold() {
            return new Hold(container, seconds);
        }
    }

    private final Map<String, Map<String, Long>> deadlinesByWorker = new TreeMap<>();

    /**
     * Replaces a worker's holds with those of its latest report; one that is missing or has 0 seconds is released.
     *
     * @param owns whether the worker has a lease on a container; it can hold no other
     * @return how many entries were ignored as nonsense
     */
    public int report(String worker, Map<String, Double> secondsLeft, Predicate<String> owns, long nowNanos) {
        Map<String, Long> deadlines = new TreeMap<>();
        int ignored = 0;
        for (Map.Entry<String, Double> entry : secondsLeft.entrySet()) {
            double seconds = entry.getValue();
            if (seconds >= 0 && owns.test(entry.getKey())) {
                deadlines.put(entry.getKey(), nowNanos + (long) (Math.min(seconds, Hold.MAX_SECONDS) * 1e9));
            } else {
                ignored++;
            }
        }
        deadlinesByWorker.put(worker, deadlines);
        return ignored;
    }

    /** Drops the holds of a worker that has died or left. */
    public void forget(String worker) {
        deadlinesByWorker.remove(worker);
    }

    /** In order of worker, then container. */
    public List<Live> live(long nowNanos) {
        List<Live> live = new ArrayList<>();
        deadlinesByWorker.forEach((worker, deadlines) -> deadlines.forEach((container, deadline) -> {
            if (deadline - nowNanos > 0) live.add(new Live(container, (deadline - nowNanos) / 1e9, worker));
        }));
        return live;
    }
}
