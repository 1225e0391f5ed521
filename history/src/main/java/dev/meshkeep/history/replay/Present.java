package dev.meshkeep.history.replay;

import dev.meshkeep.checkpoint.query.RocksReader;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.checkpoint.request.EarlierWrites;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.checkpoint.request.Requester;
import java.time.Duration;

/** The running store, from which the recent past can be worked out without reading the whole log. */
public record Present(RocksReader reader, Requester requester) {
    /** An atomic save that takes longer has lost its worker. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** Returns once all that has been judged is committed, which could otherwise take a second. */
    public void commit() {
        UnavailableException.await(requester.barrier());
    }

    /** Says whether every atomic save that has begun is now whole in the entities topic. */
    boolean finishesAtomicSaves() {
        return Procedures.run(EarlierWrites.await(requester.partitions(), PATIENCE), requester);
    }
}
