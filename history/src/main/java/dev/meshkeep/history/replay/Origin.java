package dev.meshkeep.history.replay;

/**
 * Where a world comes from.
 *
 * @param source {@code kafka}, {@code postgres}, {@code snapshot} or the kind of an imported file
 * @param asOf the moment that it shows, in Unix milliseconds, or 0 if that is not known
 * @param worldId the id of the entities topic that it was read from, or empty. It changes when Kafka's data is lost.
 */
public record Origin(String source, long asOf, String worldId) {}
