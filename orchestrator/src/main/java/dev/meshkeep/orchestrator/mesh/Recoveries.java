package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.MemberState;
import dev.meshkeep.schemas.event.Recovery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Times how long a dead worker's containers take to be restored on others, and publishes it. */
final class Recoveries {
    private record Loss(IncarnationState life, int containers, Set<LeaseState> missing, long declaredNanos) {}

    private final AssignmentTable book;
    private final List<Loss> losses = new ArrayList<>();

    Recoveries(AssignmentTable book) {
        this.book = book;
    }

    /** A worker has just been declared dead. */
    void begin(IncarnationState life) {
        // Containers that are lost a second time are timed from the later death, which also bounds this list.
        losses.removeIf(loss -> life.owns.stream().anyMatch(loss.missing::contains));
        if (!life.owns.isEmpty()) losses.add(new Loss(life, life.owns.size(), new HashSet<>(life.owns), book.nowNanos));
    }

    /** A worker's report has been taken in. */
    void check() {
        for (Loss loss : List.copyOf(losses)) {
            loss.missing.removeIf(this::isBack);
            if (!loss.missing.isEmpty()) continue;
            losses.remove(loss);
            double seconds = (book.nowNanos - loss.declaredNanos) / 1e9;
            book.totals.recoveries++;
            book.totals.recoverySeconds += seconds;
            book.totals.lastRecoverySeconds = seconds;
            book.write(Keys.RECOVERY, new Recovery(loss.life.worker, loss.containers, seconds));
        }
    }

    private boolean isBack(LeaseState tenure) {
        IncarnationState owner = book.unfenced(tenure.lease.getOwner());
        if (owner == null) return !tenure.equals(book.tenures.get(tenure.id));
        return owner.is(MemberState.ACTIVE) && owner.hasRestored(tenure);
    }
}
