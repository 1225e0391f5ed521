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

    private final AssignmentTable book;
    private final Membership membership;
    private final long timeoutNanos;
    private final long[] provenNanos;
    private boolean begun;
    private boolean mostAreSilent;

    Liveness(AssignmentTable book, Membership membership, Duration timeout, int telemetryPartitions) {
        this.book = book;
        this.membership = membership;
        timeoutNanos = timeout.toNanos();
        provenNanos = new long[telemetryPartitions];
    }

    /** Starts to count, unless a probe already has. */
    void begin() {
        if (begun) return;
        begun = true;
        Arrays.fill(provenNanos, book.nowNanos);
        book.active.values().forEach(life -> life.silentSinceNanos = book.nowNanos);
    }

    void heard(IncarnationState life, int partition) {
        if (life.suspect) {
            // The others are probably about to return as well.
            if (mostAreSilent) book.active.values().forEach(other -> excuseUntil(other, book.nowNanos));
            mostAreSilent = false;
            life.suspect = false;
            book.unsettled = true;
        }
        life.partition = partition < provenNanos.length ? partition : IncarnationState.UNHEARD;
        life.heardNanos = book.nowNanos;
        life.silentSinceNanos = book.nowNanos;
    }

    void listened(int partition, long sentNanos) {
        begin();
        long gapNanos = book.nowNanos - provenNanos[partition];
        if (gapNanos > Math.min(timeoutNanos / 2, 1_000_000_000L)) {
            for (IncarnationState life : book.active.values()) {
                if (life.partition != partition && life.partition != IncarnationState.UNHEARD) continue;
                if (gapNanos > timeoutNanos) {
                    // A broker may have been replaced, and each worker's client finds that out in its own time.
                    excuseUntil(life, book.nowNanos + (PATIENCE_WITH_MOST - 1) * timeoutNanos);
                } else {
                    long silentNanos = book.nowNanos - life.silentSinceNanos;
                    excuseUntil(life, life.silentSinceNanos + Math.min(gapNanos, silentNanos));
                }
            }
        }
        if (sentNanos - provenNanos[partition] > 0) provenNanos[partition] = sentNanos;
    }

    /** Says how many there are. */
    int findSuspects() {
        if (!begun) return 0;
        int silent = 0;
        for (IncarnationState life : book.active.values()) {
            life.suspect |= silenceNanos(life) > timeoutNanos / 2;
            if (life.suspect) silent++;
        }
        mostAreSilent = silent > 1 && 2 * silent > book.active.size();
        return silent;
    }

    void judge() {
        if (findSuspects() == 0 || !anyCanTake()) return;
        for (IncarnationState life : List.copyOf(book.active.values())) {
            if (silenceNanos(life) >= limitNanos()) {
                membership.condemnCrashed(
                        life, String.format(Locale.ROOT, "silent for %.1f s", silenceNanos(life) / 1e9), false);
            }
        }
    }

    /** Whether a probe that was sent now would be the end of a worker. */
    boolean awaitsProof(long nowNanos) {
        return book.active.values().stream()
                        .anyMatch(life -> life.suspect && nowNanos - life.silentSinceNanos >= limitNanos())
                && anyCanTake();
    }

    private static void excuseUntil(IncarnationState life, long nanos) {
        if (nanos - life.silentSinceNanos > 0) life.silentSinceNanos = nanos;
    }

    private boolean anyCanTake() {
        return book.active.values().stream().anyMatch(IncarnationState::canTake);
    }

    private long limitNanos() {
        return mostAreSilent ? PATIENCE_WITH_MOST * timeoutNanos : timeoutNanos;
    }

    private long silenceNanos(IncarnationState life) {
        if (life.partition != IncarnationState.UNHEARD) return provenNanos[life.partition] - life.silentSinceNanos;
        return Arrays.stream(provenNanos)
                .map(proven -> proven - life.silentSinceNanos)
                .min()
                .orElse(0);
    }
}
