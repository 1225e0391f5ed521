package dev.meshkeep.orchestrator.mesh;

import java.util.HashMap;
import java.util.Map;

/** Counts what could not be used in telemetry. */
final class InvalidTelemetry {
    private static final int MAX_WORKERS_NAMED = 1_000;

    /** How often one worker sent invalid telemetry, and the last of it. */
    record Tally(long count, String last) {}

    final Map<String, Tally> byWorker = new HashMap<>();
    long total;

    void count(String worker, String what) {
        total++;
        if (byWorker.size() >= MAX_WORKERS_NAMED && !byWorker.containsKey(worker)) byWorker.clear();
        byWorker.merge(worker, new Tally(1, what), (old, one) -> new Tally(old.count + 1, what));
    }

    /** Counts unless the condition holds, and returns it. */
    boolean unless(boolean sound, String worker, String what) {
        if (!sound) count(worker, what);
        return sound;
    }

    /** Runs a check that throws an {@link IllegalArgumentException}. */
    boolean passes(String worker, Runnable check) {
        try {
            check.run();
            return true;
        } catch (IllegalArgumentException e) {
            count(worker, String.valueOf(e.getMessage()));
            return false;
        }
    }
}
