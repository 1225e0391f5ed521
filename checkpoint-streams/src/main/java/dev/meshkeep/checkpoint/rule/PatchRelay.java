package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.DeclineCause;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.WatchRow;

/**
 * Passes an operator's patch to the entity's holder, and the holder's answer back. The answer carries the save, so a patch
 * has either been stored and answered, or has had no effect: after the holder's fence it can safely be sent again.
 */
final class PatchRelay {
    private static final ControlRow AWAITED = new ControlRow(new WatchRow());

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final HolderWrites writes;

    PatchRelay(Ledger ledger, Senders senders, Replies replies, HolderWrites writes) {
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.writes = writes;
    }

    void forward(String key, Request request, Patch patch) {
        Header header = ledger.header(key);
        if (new Pauses(ledger).has(key)) {
            replies.answer(request, new Declined(DeclineCause.ELSEWHERE, Ownership.PAUSED));
        } else if (header == null || header.epoch() != patch.getEpoch() || !senders.isAlive(header.holder())) {
            replies.answer(request, new Declined(DeclineCause.ELSEWHERE, "its holder has let go of it"));
        } else {
            ledger.putRow(nameOf(header.holder(), request.getSender(), request.getSequence()), AWAITED);
            replies.tell(
                    header.holder(),
                    new PatchWanted(key, header.epoch(), request.getSender(), request.getSequence(), patch));
        }
    }

    void answer(HolderWrites.Write write, AnswerPatch answer) {
        Object outcome = answer.getOutcome();
        if (outcome instanceof Save save) {
            // A refused write ends the holder, and its fence answers the editor.
            if (!writes.save(
                    new HolderWrites.Write(write.key(), write.request(), answer.getSavedBy(), write.atMs()), save))
                return;
            Header stored = requireNonNull(ledger.header(write.key()));
            outcome = new Edited(write.key(), stored.epoch(), stored.version());
        }
        ledger.removeRow(nameOf(write.request().getSender(), answer.getEditor(), answer.getSequence()));
        replies.answer(answer.getEditor(), answer.getSequence(), outcome);
    }

    void afterFence(long holder) {
        String prefix = prefixOf(holder);
        for (String name : ledger.rowNames(prefix)) {
            ledger.removeRow(name);
            String[] editor = name.substring(prefix.length()).split("/", 2);
            replies.answer(
                    Long.parseLong(editor[0]),
                    Long.parseLong(editor[1]),
                    new Declined(DeclineCause.ELSEWHERE, "its holder has died"));
        }
    }

    private static String nameOf(long holder, long editor, long sequence) {
        return prefixOf(holder) + editor + "/" + sequence;
    }

    private static String prefixOf(long holder) {
        return "patch/" + Topics.hex(holder) + "/";
    }
}
