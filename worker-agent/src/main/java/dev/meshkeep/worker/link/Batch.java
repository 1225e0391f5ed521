package dev.meshkeep.worker.link;

import dev.meshkeep.schemas.event.Request;
import java.util.List;

/**
 * Requests in the order of their sequence numbers.
 *
 * @param home the partition that keeps the sender's intents
 * @param afterEarlier it may leave only when the broker has every earlier request
 * @param awaited someone waits for its verdict, so it should leave at once
 * @param bytes an estimate of the memory that they take
 */
public record Batch(List<Item> items, boolean atomic, int home, boolean afterEarlier, boolean awaited, long bytes) {
    /** A request with its Kafka key and partition. */
    public record Item(String key, int partition, Request request) {}
}
