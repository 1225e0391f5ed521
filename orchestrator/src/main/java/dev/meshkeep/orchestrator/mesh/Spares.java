package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.MemberState;

/**
 * A worker that joins a calm, established mesh is most likely the successor of one that is about to leave. It is kept
 * out of rebalancing for a while, or the containers that it took from the others would have to move again.
 */
final class Spares {
    static final long WAIT_MS = 30_000;

    private static final double BUSY = 0.7;

    private Spares() {}

    /** Orphans and drained containers go to a spare at once. */
    static boolean isSpare(AssignmentTable table, IncarnationState incarnationState, long nowNanos) {
        if (!incarnationState.owns.isEmpty() || Math.abs(table.wallMs - incarnationState.changedAtMs) >= WAIT_MS)
            return false;
        boolean established = false;
        for (IncarnationState other : table.incarnationStates.values()) {
            long earlierMs = incarnationState.changedAtMs - other.changedAtMs;
            if (other.is(MemberState.ACTIVE)) {
                if (table.loads.utilization(other.worker, nowNanos).orElse(0) > BUSY) return false;
                established |= earlierMs >= WAIT_MS && !other.owns.isEmpty();
            } else if (earlierMs < 10 * WAIT_MS && !other.member.getReason().equals(Orchestrator.LEFT)) {
                // It stands in for one that died, whose load the others carry.
                return false;
            }
        }
        return established;
    }
}
