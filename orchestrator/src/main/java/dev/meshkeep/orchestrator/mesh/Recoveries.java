package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Recovery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Times how long a dead worker's containers take to be restored on others, and publishes it. */
final class Recoveries {
    private record Loss(
            IncarnationState incarnationState, int containers, Set<LeaseState> missing, long declaredNanos) {}

    private final AssignmentTable table;
    private final List<Loss> losses = new ArrayList<>();

    Recoveries(AssignmentTable table) {
        this.table = table;
    }

    /** A worker has just been declared dead. */
    void begin(IncarnationState incarnationState) {
        // Containers that are lost a second time are timed from the later death, which also bounds this list.
        losses.removeIf(loss -> incarnationState.owns.stream().anyMatch(loss.missing::contains));
        if (!incarnationState.owns.isEmpty())
            losses.add(new Loss(
                    incarnationState,
                    incarnationState.owns.size(),
                    new HashSet<>(incarnationState.owns),
                    table.nowNanos));
    }

    /** A worker's report has been taken in. */
    void check() {
        for (Loss loss : List.copyOf(losses)) {
            loss.missing.removeIf(this::isBack);
            if (!loss.missing.isEmpty()) continue;
            losses.remove(loss);
            double seconds = (table.nowNanos - loss.declaredNanos) / 1e9;
            table.totals.recoveries++;
            table.totals.recoverySeconds += seconds;
            table.totals.lastRecoverySeconds = seconds;
            table.write(Keys.RECOVERY, new Recovery(loss.incarnationState.worker, loss.containers, seconds));
        }
    }

    private boolean isBack(LeaseState leaseState) {
        IncarnationState owner = table.unfenced(leaseState.lease.getOwner());
        if (owner == null) return !leaseState.equals(table.leaseStates.get(leaseState.id));
        return owner.is(MemberState.ACTIVE) && owner.hasRestored(leaseState);
    }
}
