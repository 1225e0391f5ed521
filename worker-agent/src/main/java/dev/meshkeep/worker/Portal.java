package dev.meshkeep.worker;

/** A portal that is not closed. The planner keeps the containers on both sides on one worker. */
public interface Portal extends AutoCloseable {
    /** Sets what the dashboard shows, such as "opening" and "the far side to load". */
    void describe(String state, String waitingFor);

    @Override
    void close();
}
