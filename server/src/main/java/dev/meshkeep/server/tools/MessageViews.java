package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.versions.MessageBodies;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stored messages as people and backends see them, with bodies and answers by their declared fields. */
record MessageViews(Function<Entity, State> states) {
    ObjectNode of(StoredMessage stored) {
        Message message = stored.getMessage();
        ObjectNode view =
                RecordJson.MAPPER.createObjectNode().put("to", message.getTo()).put("id", message.getId());
        if (MessageRecords.isFromBackend(message))
            view.put("idempotencyKey", message.getId().substring(MessageRecords.BACKEND_ID.length()));
        view.put("type", message.getType())
                .put("from", message.getFrom())
                .put("state", lower(stored.getState()))
                .put("sentAt", stored.getSentAt());
        if (stored.getState() == MessageState.SCHEDULED) view.put("dueAt", stored.getUntil());
        view.putPOJO(
                "body", MessageBodies.decode(MessageRecords.bodyType(message.getType()), message.getBody(), states));
        view.putPOJO(
                "answer",
                MessageBodies.decode(MessageRecords.answerType(message.getType()), stored.getAnswer(), states));
        return view.putPOJO("failure", of(stored.getFailure())).putPOJO("returned", of(message.getReturned()));
    }

    private static @Nullable Map<String, String> of(@Nullable Failure failure) {
        return failure == null ? null : Map.of("cause", lower(failure.getCause()), "detail", failure.getDetail());
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
