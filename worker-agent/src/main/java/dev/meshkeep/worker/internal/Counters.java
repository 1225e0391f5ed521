package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.Health;
import dev.meshkeep.worker.WorkerStats;
import java.time.Duration;

/** What {@link WorkerStats} reports, across incarnations. */
final class Counters {
    long saves;
    long saveFailures;
    long restored;
    long restoreFailures;
    long handedIn;
    long handedOut;
    long splitGroups;
    long deaths;
    long callbackErrors;
    long lastRestoreNanos;

    WorkerStats stats(Health health, int entities, int containers) {
        return new WorkerStats(
                health,
                entities,
                containers,
                saves,
                saveFailures,
                restored,
                restoreFailures,
                handedIn,
                handedOut,
                splitGroups,
                deaths,
                callbackErrors,
                Duration.ofNanos(lastRestoreNanos));
    }
}
