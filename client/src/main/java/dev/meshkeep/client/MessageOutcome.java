package dev.meshkeep.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.client.json.RecordJson;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a backend's message stands.
 *
 * @param answer the handler's answer, or JSON's null
 * @param failure why it took no effect, if it is {@link State#DEAD} or was so
 */
public record MessageOutcome(
        String idempotencyKey,
        String to,
        String type,
        State state,
        JsonNode answer,
        @Nullable Failure failure) {
    /** Where a message is in its life. */
    public enum State {
        /** It is stored, and waits until its recipient is in play. */
        WAITING,
        /** It is not due yet. */
        SCHEDULED,
        /** It has taken effect. */
        HANDLED,
        /** It took no effect, and waits for an operator. */
        DEAD,
        /** An operator has given it up. */
        DISCARDED
    }

    /** Why a message took no effect. The cause is a word such as {@code refused} or {@code no_recipient}. */
    public record Failure(String cause, String detail) {}

    /** The answer as a record or a plain value. Throws an {@link IllegalStateException} unless the message is handled. */
    public <A> A answerAs(Class<A> answerClass) {
        if (state != State.HANDLED)
            throw new IllegalStateException("the %s to %s is %s, and has no answer".formatted(type, to, state));
        RecordComponent[] parts = answerClass.getRecordComponents();
        // The service cannot tell such a record from the plain value.
        boolean wraps = parts != null && parts.length == 1 && parts[0].getName().equals("value");
        return RecordJson.MAPPER.convertValue(
                wraps ? RecordJson.MAPPER.createObjectNode().set("value", answer) : answer, answerClass);
    }

    static MessageOutcome of(JsonNode json) {
        JsonNode failure = json.path("failure");
        return new MessageOutcome(
                json.path("idempotencyKey").asText(),
                json.path("to").asText(),
                json.path("type").asText(),
                State.valueOf(json.path("state").asText().toUpperCase(Locale.ROOT)),
                json.required("answer"),
                failure.isObject()
                        ? new Failure(
                                failure.path("cause").asText(),
                                failure.path("detail").asText())
                        : null);
    }
}
