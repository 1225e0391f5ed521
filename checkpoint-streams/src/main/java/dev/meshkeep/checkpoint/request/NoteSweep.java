package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.ListLapsedNotes;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.StoredMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the lapsed notes of idempotency keys, and renews those whose messages are still stored. A message is found by its key
 * only through its note, and may wait for longer than any fixed time. Several instances may sweep at once.
 */
public final class NoteSweep {
    private static final long RENEWAL_MS = Duration.ofDays(7).toMillis();

    private NoteSweep() {}

    /** Sweeps one page of a partition, and says whether it changed a note, so that there may be more. */
    public static Procedure<Boolean> onePage(int partition, long nowMs) {
        return Messages.page("the idempotency keys cannot be listed", Ask.of(partition, new ListLapsedNotes(nowMs)))
                .then(page -> Procedure.ask(page.getMessages().stream()
                        .flatMap(note -> Stream.of(
                                MessageRecords.keyOf(note),
                                MessageRecords.keyOf(
                                        note.getMessage().getTo(),
                                        note.getMessage().getId())))
                        .map(key -> Ask.of(key, new Peek()))
                        .toList()))
                .then(found -> Procedure.ask(editsOf(Procedure.accepted(found), nowMs)))
                .then(verdicts -> Procedure.done(verdicts.stream().anyMatch(Edited.class::isInstance)));
    }

    /** @param found each note, and then its message */
    private static List<Ask> editsOf(List<Object> found, long nowMs) {
        List<Ask> edits = new ArrayList<>();
        for (int i = 0; i < found.size(); i += 2) {
            EntityRecord record = recordOf(found.get(i));
            EntityRecord message = recordOf(found.get(i + 1));
            if (record == null) continue;
            StoredMessage note = MessageRecords.messageOf(record.getEntity());
            if (note.getUntil() > nowMs) continue;
            Edit.Builder edit = Edit.newBuilder().setExpectedVersion(record.getVersion());
            if (message != null) {
                note.setUntil(nowMs + RENEWAL_MS);
                edit.setEntity(MessageRecords.entityOf(note));
            }
            edits.add(Ask.of(MessageRecords.keyOf(note), edit.build()));
        }
        return edits;
    }

    private static @Nullable EntityRecord recordOf(Object answer) {
        return ((Peeked) answer).getFound();
    }
}
