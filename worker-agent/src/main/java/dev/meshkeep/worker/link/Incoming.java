package dev.meshkeep.worker.link;

import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.Reply;
import org.jspecify.annotations.Nullable;

/** What a link tells the agent. */
public sealed interface Incoming {
    /** A reply to this incarnation. */
    record Replied(Reply reply) implements Incoming {}

    /** A record of the assignments topic. A null assignment retires its key. */
    record Assigned(String key, @Nullable Assignment assignment) implements Incoming {}

    /** The answer to {@link Link#catchUp}. */
    record CaughtUp() implements Incoming {}

    /** A request or a reply may be lost, so the incarnation must end. It comes before any reply to a later request. */
    record Broken(String cause) implements Incoming {}
}
