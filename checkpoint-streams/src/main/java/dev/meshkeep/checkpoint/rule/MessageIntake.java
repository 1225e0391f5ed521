package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.CountMessages;
import dev.meshkeep.schemas.event.DecideMessage;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FetchReturns;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.ListLapsedNotes;
import dev.meshkeep.schemas.event.ListMessages;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Returned;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Serve;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Submit;
import dev.meshkeep.schemas.event.Tick;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.state.StateException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intake} that concerns messages. Each check throws an {@link IllegalArgumentException}. */
final class MessageIntake {
    private static final int MAX_DIGEST_BYTES = 64;

    private MessageIntake() {}

    /** Checks a request that is addressed to the partition, and says whether it is one. */
    static boolean isForPartition(Object body) {
        if (body instanceof Serve serve) {
            Intake.require(
                    serve.getTypes().size() <= Limits.MAX_ON_DEMAND_TYPES, "too many types are loaded on demand");
            serve.getTypes().forEach(type -> Limits.checkKey("type name", type));
            return true;
        }
        return body instanceof Tick
                || body instanceof FetchReturns
                || body instanceof ListMessages
                || body instanceof ListLapsedNotes
                || body instanceof CountMessages;
    }

    /** Checks a request whose key is an entity's, but for the save and the transaction in it. */
    static void check(String key, Object body) {
        if (body instanceof Send send) {
            check(key, send.getMessage());
            Intake.require(!MessageRecords.isFromBackend(send.getMessage()), "the id is one for backends");
        } else if (body instanceof Submit submit) {
            Message message = submit.getMessage();
            check(submit.getReserve() ? message.getTo() : key, message);
            Intake.require(!submit.getReserve() || key.equals(message.getId()), "the key is not the message's id");
            Intake.require(
                    MessageRecords.isFromBackend(message) && message.getAsker() == 0 && !message.getReturnable(),
                    "it is not a backend's message");
            Intake.require(submit.getDigest().remaining() <= MAX_DIGEST_BYTES, "the digest is over 64 bytes");
            Limits.checkText("name of the sender", submit.getSentBy());
        } else if (body instanceof Handled handled) {
            for (HandlerOutcome outcome : handled.getOutcomes()) check(outcome.getAnswer(), outcome.getFailure());
        } else if (body instanceof DecideMessage decide) {
            Limits.checkText("name of the operator", decide.getDecidedBy());
        }
    }

    static @Nullable Transaction transactionOf(Object body) {
        if (body instanceof Send send) return send.getTransaction();
        if (body instanceof Handled handled) return handled.getTransaction();
        if (body instanceof CancelTimer cancel) return cancel.getTransaction();
        return body instanceof Returned returned ? returned.getTransaction() : null;
    }

    /** Checks a request whose key is a message's. */
    static void checkForMessage(String key, Object body) {
        MessageRecords.checkKey(key);
        Object write = body instanceof Pause pause ? pause.getStaged() : body;
        if (write == null || write instanceof Peek) return;
        if (!(write instanceof Edit edit)) throw new IllegalArgumentException("the key is a message's");
        Limits.checkText("name of the saver", edit.getSavedBy());
        if (edit.getEntity() == null) return;
        try {
            StoredMessage stored = MessageRecords.messageOf(edit.getEntity());
            Limits.checkMessage(stored.getMessage());
            check(stored.getAnswer(), stored.getFailure());
            Intake.require(MessageRecords.keyOf(stored).equals(key), "the key is not that of the message");
            Intake.require(stored.getDigest().remaining() <= MAX_DIGEST_BYTES, "the digest is over 64 bytes");
            Intake.require(
                    stored.getUntil() >= 0 && stored.getUntil() < MessageTable.NEVER && stored.getNumber() < 1L << 62,
                    "the message's time or number is out of range");
            Intake.require(
                    stored.getState() != MessageState.RETURNING
                            || (stored.getFailure() != null
                                    && stored.getMessage().getReturnable()),
                    "the message cannot go back");
        } catch (StateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static void check(String key, Message message) {
        Limits.checkMessage(message);
        Intake.require(message.getTo().equals(key), "the key is not the recipient's");
    }

    private static void check(ByteBuffer answer, @Nullable Failure failure) {
        Limits.checkBodySize("answer", answer.remaining());
        if (failure != null) Limits.checkText("failure", failure.getDetail());
    }
}
