package dev.meshkeep.worker;

/**
 * A worker that holds an entity.
 *
 * @param address what it advertises to gateways; may be empty
 */
public record Holder(String workerId, String address) {}
