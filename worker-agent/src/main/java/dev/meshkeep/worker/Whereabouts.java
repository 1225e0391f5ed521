package dev.meshkeep.worker;

/**
 * Where an entity is, as its record says. Its pose is relative to that container or carrier.
 *
 * @param scope empty for the public world
 * @param containerId empty aboard a carrier, and for an entity that is nowhere
 * @param part the container's part id, such as {@code c/4/0/5}
 * @param carrierKey empty unless it is aboard a carrier
 */
public record Whereabouts(String scope, String containerId, String part, String carrierKey) {}
