package dev.meshkeep.testkit.internal;

import dev.meshkeep.schemas.event.Assignment;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import org.jspecify.annotations.Nullable;

/** Sees what happens inside a mesh, on the thread that drives it. */
public interface Observer {
    /** A partition is about to judge a request. */
    default void onRequest(int partition, String key, Request request, long logTimeMs) {}

    /** A partition has stored a version, or with null has expired a tombstone. */
    default void onVersion(int partition, String key, @Nullable EntityRecord record) {}

    default void onReply(long receiver, Reply reply) {}

    /** A partition has judged some requests. Their replies leave when this returns. */
    default void onCommit(int partition) {}

    /** A heartbeat has reached the log. */
    default void onHeartbeat(Heartbeat heartbeat) {}

    default void onAssignment(String key, @Nullable Assignment value) {}
}
