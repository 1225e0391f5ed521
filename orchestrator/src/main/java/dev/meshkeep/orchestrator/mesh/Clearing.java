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

    private final AssignmentTable book;
    private final Membership membership;
    private final Map<Long, Boolean> earlierSweepersFenced = new HashMap<>();
    private boolean sweeping;

    Clearing(AssignmentTable book, Membership membership) {
        this.book = book;
        this.membership = membership;
    }

    @Nullable
    ClearOrder pending() {
        return book.under(Keys.CLEAR, ClearOrder.class).stream()
                .filter(order -> !order.getDone())
                .findFirst()
                .orElse(null);
    }

    void decide(long term) {
        ClearOrder order = pending();
        if (order == null || sweeping) return;
        List.copyOf(book.active.values())
                .forEach(life -> membership.condemn(life, "the world is being cleared", false));
        // A deposed leader that wakes up could otherwise go on deleting in the new world.
        long earlier = order.getSweeper() == term ? 0 : order.getSweeper();
        if (earlier != 0 && earlierSweepersFenced.putIfAbsent(earlier, false) == null)
            book.start(new Decisions.FenceStep(earlier));
        if (!book.dying.isEmpty() || earlierSweepersFenced.containsValue(false)) return;
        book.write(Keys.clear(order.getId()), new ClearOrder(order.getId(), order.getBy(), term, false, 0L));
        book.start(new Decisions.ClearStep(order.getId(), order.getBy()));
        sweeping = true;
    }

    void fenced(long sender) {
        earlierSweepersFenced.replace(sender, true);
    }

    void cleared(long id, long deleted) {
        sweeping = false;
        ClearOrder order = book.find(Keys.clear(id), ClearOrder.class);
        if (order != null)
            book.write(Keys.clear(id), new ClearOrder(id, order.getBy(), order.getSweeper(), true, deleted));
    }

    void tidy() {
        book.under(Keys.CLEAR).forEach((key, value) -> {
            if (value.getBody() instanceof ClearOrder order
                    && order.getDone()
                    && book.wallMs - value.getAt() > REMEMBERED_MS) book.write(key, null);
        });
    }
}
