package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;

/** Addresses one partition's replies. */
record Replies(int partition, ReplySink sink) {
    void answer(long receiver, long sequence, Object body) {
        sink.send(receiver, new Reply(partition, sequence, body));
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
}
