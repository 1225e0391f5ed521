package dev.meshkeep.worker;

/** A cohesion group with a number of its own. The number travels with its members through handovers. */
public interface Cohesion extends AutoCloseable {
    long group();

    /** Takes the members that are on this worker out of the group. */
    @Override
    void close();
}
