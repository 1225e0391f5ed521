package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Phase;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Shortens the wait for a worker whose lifeline was cut, as the kernel does to that of a crashed process. A cut only
 * raises a doubt. It takes two missed heartbeats, while probes come back promptly, to make a death of it.
 */
final class Lifelines {
    private static final long SILENCE_NANOS = 500_000_000;
    /** However long it was silent before, a live worker has this long after the cut to beat or to open another. */
    private static final long GRACE_NANOS = 350_000_000;
    /** After a longer gap between probes, a heartbeat that was held up may still be behind the probe that ends it. */
    private static final long PROMPT_NANOS = 200_000_000;
    /** By then the last heartbeat of a crashed process is in the log. */
    private static final long IN_FLIGHT_NANOS = 50_000_000;
    /** Cuts that are this close may have one cause. */
    private static final long TOGETHER_NANOS = 1_000_000_000;

    private static final class Cut {
        final long atNanos;
        long graceFromNanos;
        boolean inDoubt = true;

        Cut(long atNanos) {
            this.atNanos = atNanos;
            graceFromNanos = atNanos;
        }
    }

    private final AssignmentTable table;
    private final long timeoutNanos;
    private final Map<IncarnationState, Cut> cuts = new LinkedHashMap<>();

    Lifelines(AssignmentTable table, long timeoutNanos) {
        this.table = table;
        this.timeoutNanos = timeoutNanos;
    }

    void opened(IncarnationState worker) {
        Cut cut = cuts.get(worker);
        if (cut != null) cut.inDoubt = false;
    }

    void cut(IncarnationState worker) {
        cuts.put(worker, new Cut(table.nowNanos));
        long recent = cuts.values().stream()
                .filter(cut -> table.nowNanos - cut.atNanos < TOGETHER_NANOS)
                .count();
        // More likely a proxy or a firewall, which may have cut their connections to Kafka too.
        if (recent > 1 && 2 * recent > table.active.size()) cuts.values().forEach(cut -> cut.inDoubt = false);
    }

    /** @param provenNanos when the last probe before this heartbeat was sent */
    void heard(IncarnationState worker, long provenNanos) {
        Cut cut = cuts.get(worker);
        if (cut != null && provenNanos - cut.atNanos >= IN_FLIGHT_NANOS) cut.inDoubt = false;
    }

    /** @param provenNanos when the probe before this one was sent */
    void listened(int partition, long provenNanos) {
        cuts.values().removeIf(cut -> table.nowNanos - cut.atNanos > timeoutNanos);
        if (table.nowNanos - provenNanos <= PROMPT_NANOS) return;
        cuts.forEach((worker, cut) -> {
            if (worker.partition == partition && table.nowNanos - cut.graceFromNanos > PROMPT_NANOS)
                cut.graceFromNanos = table.nowNanos;
        });
    }

    boolean anyInDoubt() {
        return cuts.entrySet().stream()
                .anyMatch(entry -> entry.getValue().inDoubt && entry.getKey().is(MemberState.ACTIVE));
    }

    /** @param provenNanos up to when its partition is known to have been heard */
    boolean hasCrashed(IncarnationState worker, long provenNanos) {
        Cut cut = cuts.get(worker);
        return cut != null
                && cut.inDoubt
                && worker.phase != Phase.LEFT
                && provenNanos - cut.graceFromNanos >= GRACE_NANOS
                && provenNanos - worker.silentSinceNanos >= SILENCE_NANOS;
    }
}
