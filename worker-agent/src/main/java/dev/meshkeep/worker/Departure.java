package dev.meshkeep.worker;

import java.util.Optional;

/**
 * Why an entity is no longer on this worker. Changes to its object are not saved from now on.
 *
 * @param newHolder the worker that it was handed to or that claimed it, where a gateway should redirect its client
 */
public record Departure(Kind kind, String key, Optional<Holder> newHolder) {
    /** The ways out. */
    public enum Kind {
        HANDED_OVER,
        /** The game released it. */
        RELEASED,
        /** It, or its carrier, was stowed. */
        STOWED,
        /** Another worker claimed it or its carrier by key, or an operator has forced a change or is rolling it back. */
        WANTED_ELSEWHERE,
        /** Its container is no longer simulated here, and it could not travel. Its record is kept. */
        UNLOADED,
        DESTROYED,
        /** This worker was declared dead. The entity was dropped unsaved, and comes back from its last save. */
        DECLARED_DEAD
    }
}
