package dev.meshkeep.server.cache;

import java.time.Duration;

/**
 * How much of a server the cache may use.
 *
 * @param slots how many objects move to or from the store at once
 * @param timeout how long a request may hold a slot
 */
public record ServingLimits(int slots, Duration timeout) {
    public static final ServingLimits DEFAULT = new ServingLimits(8, Duration.ofSeconds(30));

    private static final int MAX_SLOTS = 256;

    public ServingLimits {
        if (slots < 1 || slots > MAX_SLOTS) {
            throw new IllegalArgumentException(
                    "the cache must serve from 1 to %d requests at once".formatted(MAX_SLOTS));
        }
        if (timeout.toMillis() < 1) {
            throw new IllegalArgumentException("the cache's timeout must be at least a millisecond");
        }
    }

    /** How long a request may wait for a slot. It leaves the client most of its own timeout for another try. */
    Duration maxWait() {
        return timeout.dividedBy(6);
    }
}
