package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.ReplyCountRow;
import dev.meshkeep.schemas.event.Request;

/** Addresses and numbers one partition's replies. The counts are in the ledger, so a repeat gets the same number. */
record Replies(int partition, Ledger ledger, Senders senders, ReplySink sink) {
    void answer(long receiver, long sequence, Object body) {
        if (!senders.isAlive(receiver)) return;
        String name = countName(receiver);
        ControlRow row = ledger.row(name);
        long number = 1 + (row == null ? 0 : ((ReplyCountRow) row.getBody()).getCount());
        ledger.putRow(name, new ControlRow(new ReplyCountRow(number)));
        sink.send(receiver, new Reply(partition, sequence, number, body));
    }

    void answer(Request request, Object body) {
        answer(request.getSender(), request.getSequence(), body);
    }

    void tell(long receiver, Object body) {
        answer(receiver, 0, body);
    }

    void refuse(Request request, String key, Refusal cause, String detail) {
        answer(request, new Refused(key, cause, detail));
    }

    /** For what does no harm if it comes twice, or never. */
    void answerUnnumbered(Request request, Object body) {
        sink.send(request.getSender(), new Reply(partition, request.getSequence(), 0L, body));
    }

    void afterFence(long receiver) {
        ledger.removeRow(countName(receiver));
    }

    private static String countName(long receiver) {
        return "replies/" + Topics.hex(receiver);
    }
}
