package dev.meshkeep.lab.drill.ledger;

/**
 * An entity as the store or a worker has it.
 *
 * @param stamp names its last change; 0 if it has had none
 * @param item the one item that it carries
 */
public record Copy(String key, long stamp, long item) {}
