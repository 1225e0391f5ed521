package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.event.ClearOrder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries out a clear: fences every incarnation, and then sweeps. */
final class Clearing {
    private static final long REMEMBERED_MS = Duration.ofHours(1).toMillis();

    private final AssignmentTable table;
    private final Membership membership;
    private final Map<Long, Boolean> earlierSweepersFenced = new HashMap<>();
    private boolean sweeping;

    Clearing(AssignmentTable table, Membership membership) {
        this.table = table;
        this.membership = membership;
    }

    @Nullable
    ClearOrder pending() {
        return table.under(Keys.CLEAR, ClearOrder.class).stream()
                .filter(order -> !order.getDone())
                .findFirst()
                .orElse(null);
    }

    void decide(long term) {
        ClearOrder order = pending();
        if (order == null || sweeping) return;
        List.copyOf(table.active.values())
                .forEach(incarnationState -> membership.condemn(incarnationState, "the world is being cleared", false));
        // A deposed leader that wakes up could otherwise go on deleting in the new world.
        long earlier = order.getSweeper() == term ? 0 : order.getSweeper();
        if (earlier != 0 && earlierSweepersFenced.putIfAbsent(earlier, false) == null)
            table.start(new Decisions.FenceStep(earlier));
        if (!table.dying.isEmpty() || earlierSweepersFenced.containsValue(false)) return;
        table.write(Keys.clear(order.getId()), new ClearOrder(order.getId(), order.getBy(), term, false, 0L));
        table.start(new Decisions.ClearStep(order.getId(), order.getBy()));
        sweeping = true;
    }

    void fenced(long sender) {
        earlierSweepersFenced.replace(sender, true);
    }

    void cleared(long id, long deleted) {
        sweeping = false;
        ClearOrder order = table.find(Keys.clear(id), ClearOrder.class);
        if (order != null)
            table.write(Keys.clear(id), new ClearOrder(id, order.getBy(), order.getSweeper(), true, deleted));
    }

    void tidy() {
        table.under(Keys.CLEAR).forEach((key, value) -> {
            if (value.getBody() instanceof ClearOrder order
                    && order.getDone()
                    && table.wallMs - value.getAt() > REMEMBERED_MS) table.write(key, null);
        });
    }
}
