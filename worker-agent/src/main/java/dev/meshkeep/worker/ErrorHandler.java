package dev.meshkeep.worker;

import org.slf4j.LoggerFactory;

/** Gets whatever a callback of the game has thrown. What it throws itself leaves through {@link Worker#poll}. */
@FunctionalInterface
public interface ErrorHandler {
    /** Where it happened, when a worker that was {@linkplain WorkerBuilder#start started} is refused by the mesh. */
    String JOINING = "joining";

    /** Logs it, and ends the worker only if the JVM itself has failed, as when it is out of memory. */
    ErrorHandler DEFAULT = (where, thrown) -> {
        LoggerFactory.getLogger(Worker.class).error("an error in {}", where, thrown);
        if (thrown instanceof VirtualMachineError fatal && !(thrown instanceof StackOverflowError)) throw fatal;
    };

    /** Takes what was thrown, and where, such as {@code onArrive of crate:1}. */
    void handle(String where, Throwable thrown);
}
