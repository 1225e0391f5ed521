package dev.meshkeep.checkpoint.service;

/** The outcome of one transaction of a stream thread, which Kafka Streams does not tell its stores. For that thread. */
final class StreamTransaction {
    enum State {
        OPEN,
        COMMITTED,
        /** Aborted, or with an outcome that only the changelog can tell. */
        FAILED
    }

    private static final ThreadLocal<StreamTransaction> CURRENT = ThreadLocal.withInitial(StreamTransaction::new);

    private State state = State.OPEN;

    private StreamTransaction() {}

    static StreamTransaction current() {
        return CURRENT.get();
    }

    static void endCurrent(State outcome) {
        CURRENT.get().state = outcome;
        CURRENT.remove();
    }

    State state() {
        return state;
    }
}
