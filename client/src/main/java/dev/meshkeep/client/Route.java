package dev.meshkeep.client;

/**
 * Where a gateway should send a player.
 *
 * @param address what that worker advertises; may be empty
 */
public record Route(String workerId, String address, Reason reason) {
    /** Why that worker. */
    public enum Reason {
        /** It holds the entity now. */
        HOLDER,
        /** It holds the carrier that the entity is aboard. */
        CARRIER,
        /** It has the entity's container. */
        CONTAINER,
        /** Nothing ties the entity to a worker, and this one has the most room. */
        LEAST_LOADED
    }
}
