package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.read.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Runs a {@link Procedure} against the real log, on the caller's thread. */
public final class Procedures {
    /** So few that the last of them gets its verdict well within the requester's timeout. */
    private static final int ASKS_AT_ONCE = 2_000;

    private Procedures() {}

    public static <T> T run(Procedure<T> procedure, Requester requester) {
        Procedure<T> step = procedure;
        while (step instanceof Procedure.Round<T> round) {
            LockSupport.parkNanos(round.delay().toNanos());
            List<Object> answers = new ArrayList<>();
            while (answers.size() < round.asks().size()) {
                List<CompletableFuture<Object>> sent = round
                        .asks()
                        .subList(answers.size(), Math.min(round.asks().size(), answers.size() + ASKS_AT_ONCE))
                        .stream()
                        .map(ask -> ask.key() == null
                                ? requester.ask(ask.partition(), ask.body())
                                : requester.ask(ask.key(), ask.body()))
                        .toList();
                sent.forEach(answer -> answers.add(UnavailableException.await(answer)));
            }
            step = round.next().apply(answers);
        }
        return ((Procedure.Done<T>) step).result();
    }
}
