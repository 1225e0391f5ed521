package dev.meshkeep.orchestrator.mesh;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Judges silence. It counts only up to the moment at which the orchestrator wrote a probe that it has since read back
 * from the worker's telemetry partition, and not across a gap between probes.
 */
final class Liveness {
    /** When most workers fall silent together the fault is more likely between them and Kafka. */
    private static final int PATIENCE_WITH_MOST = 3;

    private final AssignmentTable table;
    private final Membership membership;
    private final long timeoutNanos;
    private final long[] provenNanos;
    private final Lifelines lifelines;
    private boolean begun;
    private boolean mostAreSilent;

    Liveness(
            AssignmentTable table,
            Membership membership,
            Lifelines lifelines,
            Duration timeout,
            int telemetryPartitions) {
        this.lifelines = lifelines;
        this.table = table;
        this.membership = membership;
        timeoutNanos = timeout.toNanos();
        provenNanos = new long[telemetryPartitions];
    }

    /** Starts to count, unless a probe already has. */
    void begin() {
        if (begun) return;
        begun = true;
        Arrays.fill(provenNanos, table.nowNanos);
        table.active.values().forEach(incarnationState -> incarnationState.silentSinceNanos = table.nowNanos);
    }

    void heard(IncarnationState incarnationState, int partition) {
        if (incarnationState.suspect) {
            // The others are probably about to return as well.
            if (mostAreSilent) table.active.values().forEach(other -> excuseUntil(other, table.nowNanos));
            mostAreSilent = false;
            incarnationState.suspect = false;
            table.unsettled = true;
        }
        incarnationState.partition = partition < provenNanos.length ? partition : IncarnationState.UNHEARD;
        if (partition < provenNanos.length) lifelines.heard(incarnationState, provenNanos[partition]);
        incarnationState.heardNanos = table.nowNanos;
        incarnationState.silentSinceNanos = table.nowNanos;
    }

    void listened(int partition, long sentNanos) {
        begin();
        lifelines.listened(partition, provenNanos[partition]);
        long gapNanos = table.nowNanos - provenNanos[partition];
        if (gapNanos > Math.min(timeoutNanos / 2, 1_000_000_000L)) {
            for (IncarnationState incarnationState : table.active.values()) {
                if (incarnationState.partition != partition && incarnationState.partition != IncarnationState.UNHEARD)
                    continue;
                if (gapNanos > timeoutNanos) {
                    // A broker may have been replaced, and each worker's client finds that out in its own time.
                    excuseUntil(incarnationState, table.nowNanos + (PATIENCE_WITH_MOST - 1) * timeoutNanos);
                } else {
                    long silentNanos = table.nowNanos - incarnationState.silentSinceNanos;
                    excuseUntil(incarnationState, incarnationState.silentSinceNanos + Math.min(gapNanos, silentNanos));
                }
            }
        }
        if (sentNanos - provenNanos[partition] > 0) provenNanos[partition] = sentNanos;
    }

    /** Says how many there are. */
    int findSuspects() {
        if (!begun) return 0;
        int silent = 0;
        for (IncarnationState incarnationState : table.active.values()) {
            incarnationState.suspect |=
                    silenceNanos(incarnationState) > timeoutNanos / 2 || hasCrashed(incarnationState);
            if (incarnationState.suspect) silent++;
        }
        mostAreSilent = silent > 1 && 2 * silent > table.active.size();
        return silent;
    }

    void judge() {
        if (findSuspects() == 0) return;
        boolean anyCanTake = anyCanTake();
        for (IncarnationState incarnationState : List.copyOf(table.active.values())) {
            // One that has crashed is fenced even with no successor, since that finishes its atomic saves.
            if (!anyCanTake && !hasCrashed(incarnationState)) continue;
            if (silenceNanos(incarnationState) >= limitNanos()) {
                membership.condemnCrashed(
                        incarnationState,
                        String.format(Locale.ROOT, "silent for %.1f s", silenceNanos(incarnationState) / 1e9),
                        false);
            } else if (!mostAreSilent && hasCrashed(incarnationState)) {
                membership.condemnCrashed(incarnationState, Orchestrator.CRASHED, false);
            }
        }
    }

    /** Whether a probe that was sent now would be the end of a worker, or is needed to settle a doubt. */
    boolean awaitsProof(long nowNanos) {
        if (lifelines.anyInDoubt()) return true;
        return table.active.values().stream()
                        .anyMatch(incarnationState -> incarnationState.suspect
                                && nowNanos - incarnationState.silentSinceNanos >= limitNanos())
                && anyCanTake();
    }

    private static void excuseUntil(IncarnationState incarnationState, long nanos) {
        if (nanos - incarnationState.silentSinceNanos > 0) incarnationState.silentSinceNanos = nanos;
    }

    private boolean hasCrashed(IncarnationState incarnationState) {
        return incarnationState.partition != IncarnationState.UNHEARD
                && lifelines.hasCrashed(incarnationState, provenNanos[incarnationState.partition]);
    }

    private boolean anyCanTake() {
        return table.active.values().stream().anyMatch(IncarnationState::canTake);
    }

    private long limitNanos() {
        return mostAreSilent ? PATIENCE_WITH_MOST * timeoutNanos : timeoutNanos;
    }

    private long silenceNanos(IncarnationState incarnationState) {
        if (incarnationState.partition != IncarnationState.UNHEARD)
            return provenNanos[incarnationState.partition] - incarnationState.silentSinceNanos;
        return Arrays.stream(provenNanos)
                .map(proven -> proven - incarnationState.silentSinceNanos)
                .min()
                .orElse(0);
    }
}
