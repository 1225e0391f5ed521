package dev.meshkeep.lab.conformance;

/**
 * An entity as a worker has it.
 *
 * @param place the id of its container, or the key of its carrier
 */
record Holding(long gold, String note, String place) {}
