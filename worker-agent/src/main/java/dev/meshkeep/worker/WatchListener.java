package dev.meshkeep.worker;

/** Hears of the entities of a {@link Watch}, inside {@code poll}. Each is seen once, may then change, and is gone once. */
public interface WatchListener {
    /** Why an entity is no longer shown. */
    enum Gone {
        /** It went to a place that is not watched. */
        LEFT,
        DESTROYED,
        /** It was stowed, or is a player who has logged out. A watch of its key goes on showing it. */
        PUT_AWAY,
        /** This worker holds it now. {@code onArrive} follows in the same poll. */
        ARRIVED_HERE,
        /** Its place is no longer watched, or its carrier is gone from the watch. */
        UNWATCHED,
        /** This worker was declared dead. Everything is seen anew once it has joined again. */
        INTERRUPTED
    }

    default void onSeen(Seen entity) {}

    /** Its state, place or holder has changed. A worker that falls far behind skips to the newest version. */
    default void onChanged(Seen entity) {}

    /** Only its pose or velocity has. */
    default void onMoved(Seen entity) {
        onChanged(entity);
    }

    default void onGone(Seen last, Gone why) {}

    /** All that was there at the watch's last update has been seen. */
    default void onReady() {}
}
