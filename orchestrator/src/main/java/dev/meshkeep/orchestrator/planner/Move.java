package dev.meshkeep.orchestrator.planner;

import org.jspecify.annotations.Nullable;

/**
 * One container changes worker.
 *
 * @param from its last owner, who is dead if the kind is {@link Kind#ORPHAN}; null if it had none
 * @param reason for people: why it moves, the boundary that is cut and the load figures
 */
public record Move(String container, @Nullable String from, String to, Kind kind, String reason) {
    /** Why a container moves, the most urgent first. */
    public enum Kind {
        /** No live worker owns it, so there is nothing to drain: lease it at once. */
        ORPHAN,
        /** Its worker is leaving. */
        DRAIN,
        /** It joins the containers that it is bound to. */
        COHESION,
        PIN,
        /** It gets a worker to itself, or makes way for a container that does. */
        DEDICATED,
        BALANCE
    }
}
