package dev.meshkeep.client;

/**
 * A worker that holds an entity.
 *
 * @param address what it advertises; may be empty
 */
public record WorkerAddress(String workerId, String address) {}
