package dev.meshkeep.worker.link;

import dev.meshkeep.schemas.event.Request;
import java.util.List;

/**
 * Requests in the order of their sequence numbers.
 *
 * @param home the partition that keeps the sender's intents
 * @param earlier plain requests of earlier batches that join this one's intent
 * @param awaited someone waits for its verdict, so it should leave at once
 * @param bytes an estimate of the memory that they take
 */
public record Batch(List<Item> items, boolean atomic, int home, List<Item> earlier, boolean awaited, long bytes) {
    /** A request with its Kafka key and partition. */
    public record Item(String key, int partition, Request request) {}
}
