package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.checkpoint.rule.MessageTable.Origin;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.DecideMessage;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.ListMessages;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Submit;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What backends, operators and tools may do to messages. */
final class MessageTools {
    private static final int KEYS_PER_PAGE = 256;

    /** A message that is handled within this time is gone by when its note lapses. */
    private static final long NOTE_SLACK_MS = 3_600_000;

    private final Ledger ledger;
    private final MessageTable table;
    private final ServingWorkers serving;
    private final MessageOutcomes outcomes;
    private final Mailboxes mailboxes;
    private final Pauses pauses;

    MessageTools(
            Ledger ledger, MessageTable table, ServingWorkers serving, MessageOutcomes outcomes, Mailboxes mailboxes) {
        this.ledger = ledger;
        this.table = table;
        this.serving = serving;
        this.outcomes = outcomes;
        this.mailboxes = mailboxes;
        this.pauses = new Pauses(ledger);
    }

    Object submit(Submit submit, long nowMs) {
        Message message = submit.getMessage();
        String id = message.getId();
        String key = submit.getReserve() ? MessageRecords.noteKeyOf(id) : MessageRecords.keyOf(message.getTo(), id);
        StoredMessage earlier = table.find(key);
        if (earlier != null && !earlier.getDigest().equals(submit.getDigest())) {
            Message first = earlier.getMessage();
            return new Refused(
                    key,
                    Refusal.VERSION_CONFLICT,
                    "it was used for another " + first.getType() + " to " + first.getTo());
        }
        Origin origin = Origin.of(nowMs, submit.getSentBy());
        if (submit.getReserve()) {
            // A repeat writes it again, so that a sweep which has found no message cannot remove it now.
            ByteBuffer none = MessageRecords.NOTHING;
            long untilMs = Math.min(MessageTable.NEVER / 2, Math.max(nowMs, message.getDueAt()))
                    + MessageOutcomes.KEPT_MS
                    + NOTE_SLACK_MS;
            StoredMessage note = new StoredMessage(
                    message, MessageState.RESERVED, 0L, nowMs, untilMs, false, null, none, submit.getDigest());
            table.put(key, null, note, origin);
        } else if (earlier == null) {
            mailboxes.accept(key, message, submit.getDigest(), origin);
        }
        return pageOf(table.get(key));
    }

    MessagePage list(ListMessages list) {
        List<String> keys;
        if (list.getTo().isEmpty()) {
            keys = ledger.keysIn(MessageTable.DEAD, list.getAfter(), KEYS_PER_PAGE);
        } else {
            String prefix = MessageRecords.keyOf(list.getTo(), "");
            keys = ledger.keys(list.getAfter().startsWith(prefix) ? list.getAfter() : prefix, KEYS_PER_PAGE).stream()
                    .takeWhile(key -> key.startsWith(prefix))
                    .toList();
        }
        List<StoredMessage> page = table.page(keys);
        boolean isLast = page.size() == keys.size() && keys.size() < KEYS_PER_PAGE;
        return new MessagePage(page, isLast ? "" : keys.get(page.size() - 1));
    }

    /** Answers with the message as it was. */
    Object decide(String key, DecideMessage decide, long nowMs) {
        StoredMessage stored = table.find(key);
        if (stored == null) return new Refused(key, Refusal.NO_RECORD, "there is no such message");
        MessageState state = stored.getState();
        boolean isOpen = state == MessageState.WAITING || state == MessageState.SCHEDULED;
        if (state != MessageState.DEAD && (decide.getRetry() || !isOpen))
            return new Refused(
                    key, Refusal.VERSION_CONFLICT, "it is " + state.name().toLowerCase(Locale.ROOT));
        String obstacle = pauses.has(key) ? Ownership.PAUSED : obstacleTo(key);
        if (!obstacle.isEmpty()) return new Refused(key, Refusal.HELD, obstacle);
        MessagePage before = pageOf(table.get(key));
        Origin origin = Origin.of(nowMs, decide.getDecidedBy());
        if (decide.getRetry()) {
            mailboxes.enqueue(key, state, stored, origin);
        } else {
            outcomes.settle(key, stored, MessageState.DISCARDED, origin);
        }
        return before;
    }

    Object edit(String key, Edit edit, long nowMs) {
        String obstacle = pauses.has(key) ? Ownership.PAUSED : obstacleTo(key);
        if (!obstacle.isEmpty()) return new Refused(key, Refusal.HELD, obstacle);
        Header old = ledger.header(key);
        if (edit.getExpectedVersion() != EpochRule.ANY
                && edit.getExpectedVersion() != (old == null ? 0 : old.version()))
            return new Refused(key, Refusal.VERSION_CONFLICT, "the message is not at the expected version");
        overwrite(key, edit.getEntity(), Origin.of(edit.getSavedAt() > 0 ? edit.getSavedAt() : nowMs, edit));
        Header stored = ledger.header(key);
        return stored == null ? new Edited(key, 0L, 0L) : new Edited(key, stored.epoch(), stored.version());
    }

    /** Why a message cannot be changed now, or empty. */
    String obstacleTo(String key) {
        if (ledger.header(key) == null) return "";
        MessageState state = table.get(key).getState();
        if (state == MessageState.RETURNING && serving.courier() != 0) return "it is on its way back";
        return state == MessageState.WAITING && mailboxes.holderOf(MessageRecords.recipientOf(key)) != null
                ? "a worker holds its recipient, and may be handling it"
                : "";
    }

    /** Writes a message as it is given, whether or not its recipient is there yet; or with null removes it. */
    void overwrite(String key, @Nullable Entity entity, Origin origin) {
        StoredMessage old = table.find(key);
        if (entity == null) {
            if (old != null) table.remove(key, old, origin);
            return;
        }
        if (old != null) table.uncount(old);
        StoredMessage next = MessageRecords.messageOf(entity);
        boolean waits = next.getState() == MessageState.WAITING;
        // A holder may have been given later numbers.
        if (waits
                && (next.getNumber() <= 0
                        || mailboxes.holderOf(next.getMessage().getTo()) != null)) next.setNumber(table.nextNumber());
        table.put(key, null, next, origin);
        if (waits) mailboxes.added(next);
        if (next.getState() == MessageState.RETURNING) outcomes.callCourier();
    }

    private static MessagePage pageOf(StoredMessage one) {
        return new MessagePage(List.of(one), "");
    }
}
