package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.checkpoint.rule.MessageTable.Origin;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Answered;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.ReturnsWaiting;
import dev.meshkeep.schemas.event.StoredMessage;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a message ends: it has taken effect, goes back to its sender, or becomes a dead letter. */
final class MessageOutcomes {
    /** How long a backend's repeat is recognised. */
    static final long KEPT_MS = 31 * 86_400_000L;

    private static final int RETURNS_PER_PAGE = 512;

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final MessageTable table;
    private final ServingWorkers serving;
    private final Pauses pauses;

    MessageOutcomes(Ledger ledger, Senders senders, Replies replies, MessageTable table, ServingWorkers serving) {
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.table = table;
        this.serving = serving;
        this.pauses = new Pauses(ledger);
    }

    void handled(String key, StoredMessage stored, ByteBuffer answer, Origin origin) {
        tellAsker(stored.getMessage(), answer, null);
        stored.setAnswer(answer);
        settle(key, stored, MessageState.HANDLED, origin);
    }

    /** Only a backend asks again, so only its message is kept. */
    void settle(String key, StoredMessage stored, MessageState end, Origin origin) {
        if (MessageRecords.isFromBackend(stored.getMessage())) {
            stored.setUntil(origin.atMs() + KEPT_MS);
            move(key, stored.getState(), stored, end, origin);
        } else {
            table.remove(key, stored, origin);
        }
    }

    /** @param before null for a message that is not stored yet */
    void fail(String key, @Nullable MessageState before, StoredMessage stored, Failure failure, Origin origin) {
        Message message = stored.getMessage();
        if (tellAsker(message, MessageRecords.NOTHING, failure)) {
            if (before != null) table.remove(key, stored, origin);
            return;
        }
        stored.setFailure(failure);
        // A rollback may be about to rewrite a paused one, which must not be under way to another partition then.
        boolean returns = message.getReturnable() && !pauses.has(key);
        move(key, before, stored, returns ? MessageState.RETURNING : MessageState.DEAD, origin);
        if (returns && table.counts().getReturning() == 1) callCourier();
    }

    /** It fetches until it gets an empty page, so it needs a call only for the first. */
    void callCourier() {
        if (serving.courier() != 0 && table.counts().getReturning() > 0)
            replies.tell(serving.courier(), new ReturnsWaiting());
    }

    MessagePage returnsFor(long worker) {
        if (worker != serving.courier()) return new MessagePage(List.of(), "");
        return new MessagePage(table.page(ledger.keysIn(MessageTable.RETURNING, "", RETURNS_PER_PAGE)), "");
    }

    void returned(String key, Origin origin) {
        StoredMessage stored = table.find(key);
        if (stored != null && stored.getState() == MessageState.RETURNING) table.remove(key, stored, origin);
    }

    private void move(String key, @Nullable MessageState from, StoredMessage stored, MessageState to, Origin origin) {
        stored.setState(to);
        table.put(key, from, stored, origin);
    }

    private boolean tellAsker(Message message, ByteBuffer answer, @Nullable Failure failure) {
        boolean waits = senders.isAlive(message.getAsker());
        if (waits) replies.tell(message.getAsker(), new Answered(message.getId(), answer, failure));
        return waits;
    }
}
