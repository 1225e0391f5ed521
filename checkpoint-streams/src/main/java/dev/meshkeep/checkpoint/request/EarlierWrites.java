package dev.meshkeep.checkpoint.request;

import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.IntentRange;
import dev.meshkeep.schemas.event.ListIntents;
import dev.meshkeep.schemas.event.OpenIntents;
import java.time.Duration;
import java.util.List;

/**
 * Waits until readers see all of every atomic batch that has begun. A worker may have let go of one entity while another part of
 * its batch is still on the way.
 */
public final class EarlierWrites {
    public static final String UNFINISHED =
            "a worker has not finished an atomic save; it is stuck, or dead with no other worker to take over";

    private static final Duration ASK_EVERY = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private EarlierWrites() {}

    /** Gives false if one is still unfinished after about 15 s. */
    public static Procedure<Boolean> await(int partitions) {
        return await(partitions, PATIENCE);
    }

    public static Procedure<Boolean> await(int partitions, Duration patience) {
        return open(partitions).then(earlier -> await(partitions, earlier, patience.dividedBy(ASK_EVERY)));
    }

    private static Procedure<Boolean> await(int partitions, List<IntentRange> earlier, long asksLeft) {
        if (earlier.isEmpty())
            return Procedure.askEach(partitions, new Barrier()).then(committed -> Procedure.done(true));
        if (asksLeft == 0) return Procedure.done(false);
        return Procedure.after(ASK_EVERY, () -> open(partitions))
                .then(now -> await(partitions, AtomicParts.stillOpen(earlier, now), asksLeft - 1));
    }

    private static Procedure<List<IntentRange>> open(int partitions) {
        return Procedure.askEach(partitions, new ListIntents())
                .then(answers -> Procedure.done(Procedure.accepted(answers).stream()
                        .flatMap(answer -> ((OpenIntents) answer).getRanges().stream())
                        .toList()));
    }
}
