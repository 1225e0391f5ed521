package dev.meshkeep.worker;

/** A key that only this worker may create, until its next poll. See {@link Worker#reserve}. */
public interface ReservedKey {
    String key();
}
