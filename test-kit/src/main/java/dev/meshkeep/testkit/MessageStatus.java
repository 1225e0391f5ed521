package dev.meshkeep.testkit;

import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.StoredMessage;

/**
 * A message as the mesh keeps it.
 *
 * @param failure why it took no effect, or empty
 */
public record MessageStatus(String to, String id, String type, State state, String failure) {
    /** Where a message is in its life. Only a backend's is kept once it is handled or discarded. */
    public enum State {
        WAITING,
        SCHEDULED,
        RETURNING,
        DEAD,
        HANDLED,
        DISCARDED
    }

    static MessageStatus of(StoredMessage stored) {
        Message message = stored.getMessage();
        Failure failure = stored.getFailure();
        return new MessageStatus(
                message.getTo(),
                message.getId(),
                message.getType(),
                State.valueOf(stored.getState().name()),
                failure == null ? "" : failure.getCause() + ": " + failure.getDetail());
    }
}
