package dev.meshkeep.worker;

import java.time.Duration;
import java.time.Instant;

/** The creates, deletes and messages of one {@linkplain Worker#together atomic save}. Valid only while its mutation runs. */
public interface Together {
    <T> T spawn(EntityType<T> type, T entity, Place place);

    /** The same under a key of your choice. */
    <T> T spawn(EntityType<T> type, ReservedKey key, T entity, Place place);

    void destroy(Object entity);

    /** The key of a member, or of what was just spawned. */
    String keyOf(Object entity);

    /**
     * Sends a message to an entity, wherever it is. Its sender is the save's first member, to which it goes back if it takes no
     * effect and that one's type has {@link EntityType.Builder#onReturned} for it. Otherwise it becomes a dead letter.
     */
    <M> void send(String to, MessageType<M> type, M body);

    /** The same, but never before a time by the broker's clock. Returns the timer's id, which an entity may save. */
    <M> String sendAt(Instant due, String to, MessageType<M> type, M body);

    /** The same, counted from when the save reaches the log. */
    <M> String sendAfter(Duration delay, String to, MessageType<M> type, M body);

    /** Cancels a timer, unless it is due already. It comes back if its sender takes such messages back. */
    void cancel(String timerId);
}
