package dev.meshkeep.checkpoint.service;

/**
 * What one instance has committed since it started, and how it stands.
 *
 * @param partitions how many are active here
 * @param entities the records in them
 * @param lag the requests to them that are in the log and have no committed verdict, a few seconds ago
 * @param versions records written to the entities topic: saves, grants, edits and deletes
 * @param versionsPerSecond the same, over the last few seconds
 * @param restored changelog records replayed into the stores
 * @param memoryBytes what the stores hold against their ceiling
 */
public record StoreStats(
        int partitions,
        long entities,
        long lag,
        long requests,
        long versions,
        double versionsPerSecond,
        long refusals,
        long quarantined,
        long restored,
        long memoryBytes) {}
