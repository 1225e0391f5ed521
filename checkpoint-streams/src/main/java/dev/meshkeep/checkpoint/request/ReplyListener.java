package dev.meshkeep.checkpoint.request;

import dev.meshkeep.schemas.event.Reply;

/** Hears all of a requester's replies in order, those that answer no request too, on the thread that reads them. */
public interface ReplyListener {
    ReplyListener NONE = new ReplyListener() {};

    default void accept(Reply reply) {}

    /** Some replies were lost. */
    default void missed() {}

    /** While this is false, replies that answer no request may come a tenth of a second late. */
    default boolean isWaiting() {
        return false;
    }
}
