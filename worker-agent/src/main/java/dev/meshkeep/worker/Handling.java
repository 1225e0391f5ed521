package dev.meshkeep.worker;

import java.time.Instant;
import java.util.Optional;

/**
 * The atomic save in which an entity handles one message. A handler may run again after a crash, and only one run counts, so
 * it should change nothing but its entity's saved fields. It may not call the worker.
 */
public interface Handling extends Together {
    /** Handles a message. If it throws, the entity's saved fields are put back, and it has three attempts in all. */
    @FunctionalInterface
    interface Handler<T, M, H extends Handling> {
        void handle(T entity, M body, H tx);
    }

    /** The same, with an answer, which is never null. */
    @FunctionalInterface
    interface Answerer<T, M, A> {
        A answer(T entity, M body, Handling tx);
    }

    /** The recipient's key. */
    String key();

    /** The key of the entity that sent it. Empty if a backend or a worker did. */
    Optional<String> sender();

    /** When it reached the log, by the broker's clock. */
    Instant sentAt();

    /** Once the handler has returned, undoes all that it did and has the message go back. */
    void refuse(String why);

    /** Runs once the outcome is stored, unless the worker dies first: the place to tell a client. It may call the worker. */
    void afterSave(Runnable action);
}
