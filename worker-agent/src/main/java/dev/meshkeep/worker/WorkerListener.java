package dev.meshkeep.worker;

/**
 * What a game hears from the mesh. Every call comes inside {@link Worker#poll}, and may use the worker. Whatever one
 * throws goes to the {@linkplain WorkerBuilder#onError error handler}, and the other calls run.
 */
public interface WorkerListener {
    /**
     * An entity is on this worker now, other than by a spawn. A carrier comes before its cargo. If this throws, the entity
     * is set aside unsaved: {@link #onLeave} and {@link #onRestoreFailed} follow.
     */
    default void onArrive(Object entity, Arrival how) {}

    /** An entity is gone from this worker, for whatever reason, the game's own calls included. */
    default void onLeave(Object entity, Departure why) {}

    /** An operator has changed an entity in play. Bring what the game derives from it up to date, and tell its clients. */
    default void onEdit(Object entity, OperatorEdit edit) {}

    /** This worker simulates a container now. Bind its scene objects here. */
    default void onContainerGained(Container container) {}

    /** The container is as the store left it, cargo included. Comes once each time that it is gained, for an empty container too. */
    default void onContainerReady(Container container) {}

    /** The lease is over, or a rollback has stopped the container. Its entities leave over the next polls. */
    default void onContainerLost(Container container) {}

    /** This build cannot read a record. It stays in the store untouched. */
    default void onRestoreFailed(String key, Exception why) {}

    /** This build cannot read all records that the mesh holds of a type. Comes on joining, and when a build begins to write such records. */
    default void onUnreadableType(String typeName, String why) {}

    /** An entity cannot be saved as it is, so its last good save stands. Comes once until it saves again. */
    default void onSaveFailed(Object entity, Exception why) {}

    /** Comes once a second, and when a flag changes. */
    default void onHealth(Health health) {}

    /** Comes after every entity and container has left. The worker joins again, empty, unless it was replaced. */
    default void onDeclaredDead() {}
}
