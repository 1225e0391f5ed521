package dev.meshkeep.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a watched entity.
 *
 * @param container empty aboard a carrier, and for an entity that is nowhere
 * @param holder null if no live worker holds it
 * @param unreadable whether it has no fields because its type is not declared or its state is damaged
 * @param fields as in a query's {@link dev.meshkeep.query.Row}
 */
public record WatchedEntity(
        String key,
        String type,
        String name,
        String scope,
        String container,
        String carrier,
        List<Float> position,
        List<Float> rotation,
        List<Float> velocity,
        @Nullable WorkerAddress holder,
        long version,
        boolean unreadable,
        Map<String, @Nullable Object> fields) {}
