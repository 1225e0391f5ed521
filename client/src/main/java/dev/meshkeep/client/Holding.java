package dev.meshkeep.client;

import org.jspecify.annotations.Nullable;

/**
 * Who holds an entity.
 *
 * @param holder null if no live worker does: for a player, if it is logged out or its worker has died
 */
public record Holding(String key, @Nullable WorkerAddress holder) {}
