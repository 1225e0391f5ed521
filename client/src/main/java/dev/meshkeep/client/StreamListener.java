package dev.meshkeep.client;

/**
 * Hears of a {@link WatchStream}'s entities, on that stream's own thread. Each is seen once, may then change, and is gone once,
 * however often the connection breaks. A listener that is slow skips to the newest versions. What it throws is logged.
 */
public interface StreamListener<T> {
    /** Why an entity is no longer shown. */
    enum Gone {
        /** It went to a place that is not watched. */
        LEFT,
        DESTROYED,
        /** It was stowed, or is a player who has logged out. A watch of its key goes on showing it. */
        PUT_AWAY,
        UNWATCHED,
        /** It went while the stream was interrupted, or far behind. */
        UNKNOWN
    }

    default void onSeen(T entity) {}

    default void onChanged(T before, T now) {}

    default void onGone(T last, Gone why) {}

    /** All that was there at the last change of targets, or at the end of an interruption, has been seen. */
    default void onReady() {}

    /** The connection is lost, and is being made again. */
    default void onInterrupted(RuntimeException why) {}

    /** The service refuses the stream, which has ended for good. It is logged too. */
    default void onFailed(RuntimeException why) {}
}
