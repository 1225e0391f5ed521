package dev.meshkeep.history.erasure;

import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.StoredMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Leaves no message of an erased entity's. What another entity sent it may hold that one's goods, and goes back. */
final class MessageErasure {
    private static final String NOBODY = "(erased)";

    private MessageErasure() {}

    /** Call it once the entity is deleted. It throws an {@link UnavailableException} if it has to be repeated. */
    static Procedure<Boolean> of(String recipient, String after, String by) {
        return Messages.of(recipient, after).then(page -> {
            List<String> keys = new ArrayList<>();
            for (StoredMessage stored : page.getMessages()) {
                keys.add(MessageRecords.keyOf(stored));
                if (MessageRecords.isFromBackend(stored.getMessage()))
                    keys.add(MessageRecords.noteKeyOf(stored.getMessage().getId()));
            }
            return Procedure.ask(
                            keys.stream().map(key -> Ask.of(key, new Peek())).toList())
                    .then(found -> Procedure.ask(IntStream.range(0, keys.size())
                            .boxed()
                            .flatMap(i -> Stream.ofNullable(
                                            ((Peeked) Procedure.accepted(found).get(i)).getFound())
                                    .flatMap(record -> editOf(record, by).stream())
                                    .map(edit -> Ask.of(keys.get(i), edit)))
                            .toList()))
                    .then(verdicts -> {
                        Procedure.accepted(verdicts);
                        return page.getAfter().isEmpty() ? Procedure.done(true) : of(recipient, page.getAfter(), by);
                    });
        });
    }

    private static Optional<Edit> editOf(EntityRecord record, String by) {
        StoredMessage stored = MessageRecords.messageOf(record.getEntity());
        Message message = stored.getMessage();
        Edit.Builder edit = Edit.newBuilder()
                .setExpectedVersion(record.getVersion())
                .setSavedBy(by)
                .setReason("erase");
        if (stored.getState() == MessageState.RETURNING) return Optional.empty();
        if (stored.getState() == MessageState.RESERVED) {
            // With no digest every repeat is a conflict, so the order is not carried out a second time.
            message.setTo(NOBODY);
            stored.setDigest(MessageRecords.NOTHING);
            edit.setEntity(MessageRecords.entityOf(stored));
        } else if (message.getReturnable() && !message.getFrom().equals(message.getTo())) {
            stored.setState(MessageState.RETURNING);
            stored.setFailure(new Failure(FailureCause.NO_RECIPIENT, "it was deleted"));
            edit.setEntity(MessageRecords.entityOf(stored));
        }
        return Optional.of(edit.build());
    }
}
