package dev.meshkeep.worker.internal.ownership;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.event.IntentRange;
import dev.meshkeep.schemas.event.ListIntents;
import dev.meshkeep.schemas.event.OpenIntents;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.log.Inbox;
import dev.meshkeep.worker.internal.log.Outbox;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Waits for the atomic batches that other workers have begun. One may have let go of an entity while another part of its batch
 * is still on the way.
 */
public final class OthersWrites {
    private static final Duration ASK_EVERY = Duration.ofMillis(50);

    private final long incarnation;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Callbacks callbacks;

    public OthersWrites(long incarnation, Outbox outbox, Inbox inbox, Callbacks callbacks) {
        this.incarnation = incarnation;
        this.outbox = outbox;
        this.inbox = inbox;
        this.callbacks = callbacks;
    }

    void whenApplied(Runnable action) {
        int[] left = {outbox.partitions()};
        IntStream.range(0, outbox.partitions())
                .forEach(home -> list(
                        home,
                        earlier -> await(home, earlier, () -> {
                            if (--left[0] == 0) action.run();
                        })));
    }

    private void await(int home, List<IntentRange> earlier, Runnable action) {
        if (earlier.isEmpty()) {
            action.run();
        } else {
            callbacks.postAfter(
                    ASK_EVERY, () -> list(home, now -> await(home, AtomicParts.stillOpen(earlier, now), action)));
        }
    }

    private void list(int home, Consumer<List<IntentRange>> onAnswer) {
        inbox.expect(
                outbox.addTo(home, new ListIntents()),
                OpenIntents.class,
                open -> onAnswer.accept(open.getRanges().stream()
                        .filter(range -> range.getIncarnation() != incarnation)
                        .toList()));
    }
}
