package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.checkpoint.rule.MessageTable.Origin;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.FetchMail;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.MailboxRow;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Wake;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes messages in, and sees to it that whoever holds their recipient, or could load it, knows of them. */
final class Mailboxes {
    private static final int DEATHS_UNTIL_SUSPECT = 2;
    private static final int DEATHS_UNTIL_FAILED = 3;

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final MessageTable table;
    private final ServingWorkers serving;
    private final MessageOutcomes outcomes;

    /** The mailboxes that this request has touched, with what it has added. */
    private final Map<String, List<StoredMessage>> touched = new LinkedHashMap<>();

    Mailboxes(
            Ledger ledger,
            Senders senders,
            Replies replies,
            MessageTable table,
            ServingWorkers serving,
            MessageOutcomes outcomes) {
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.table = table;
        this.serving = serving;
        this.outcomes = outcomes;
    }

    /** Stores a new message. */
    void accept(String key, Message message, ByteBuffer digest, Origin origin) {
        long nowMs = origin.atMs();
        long delayMs = Math.min(message.getDelayMs(), MessageTable.NEVER / 2);
        long dueMs = Math.min(MessageTable.NEVER - 1, Math.max(message.getDueAt(), nowMs + delayMs));
        boolean onDemand = serving.isOnDemand(message.getTo());
        StoredMessage stored = new StoredMessage(
                message, MessageState.SCHEDULED, 0L, nowMs, dueMs, onDemand, null, MessageRecords.NOTHING, digest);
        if (dueMs > nowMs) {
            table.put(key, null, stored, origin);
        } else {
            enqueue(key, null, stored, origin);
        }
    }

    /** Puts a message at the end of its mailbox, or else fails it. */
    void enqueue(String key, @Nullable MessageState before, StoredMessage stored, Origin origin) {
        Failure obstacle = obstacleTo(stored);
        if (obstacle != null) {
            outcomes.fail(key, before, stored, obstacle, origin);
            return;
        }
        stored.setState(MessageState.WAITING);
        stored.setNumber(table.nextNumber());
        stored.setFailure(null);
        table.put(key, before, stored, origin);
        added(stored);
    }

    void added(StoredMessage waiting) {
        touch(waiting.getMessage().getTo()).add(waiting);
    }

    /** An entity has a new holder, or has lost one. */
    void changedHands(String key) {
        if (table.mailbox(key) != null) touch(key);
    }

    void afterDelete(String key, long nowMs) {
        if (table.mailbox(key) == null || serving.isOnDemand(key)) {
            changedHands(key);
            return;
        }
        touched.remove(key);
        Failure gone = new Failure(FailureCause.NO_RECIPIENT, "it was deleted");
        table.waitingFor(key, 0).forEach(waiting -> fail(waiting, gone, nowMs));
    }

    /** A worker has come or gone. Any other entity gets its messages when somebody wants it. */
    void reconsiderOnDemand() {
        serving.keyPrefixes().forEach(prefix -> table.recipients(prefix).forEach(this::touch));
    }

    void passOn(String key, long worker, long preferred) {
        MailboxRow row = table.mailbox(key);
        List<Long> candidates = serving.candidatesFor(key);
        if (row == null || candidates.isEmpty()) return;
        long next = candidates.get((candidates.indexOf(worker) + 1) % candidates.size());
        row.setWoken(candidates.contains(preferred) ? preferred : next);
        table.putMailbox(key, row);
        if (holderOf(key) == null) replies.tell(row.getWoken(), new Wake(key));
    }

    /** A woken worker gives way to a holder, who may be gone before the mailbox has ever been its. */
    void claimWithdrawn(String key, long worker) {
        MailboxRow row = table.mailbox(key);
        if (row != null && row.getWoken() == worker && holderOf(key) == null) replies.tell(worker, new Wake(key));
    }

    void fetch(String key, long worker, FetchMail fetch) {
        Header held = holderOf(key);
        if (held == null || held.holder() != worker || held.epoch() != fetch.getEpoch()) return;
        List<String> keys = table.waitingFor(key, fetch.getAfter());
        List<StoredMessage> page = table.page(keys);
        replies.tell(worker, new Mail(key, held.epoch(), page, true, page.size() < keys.size(), false));
    }

    /** Its holder has outlived the messages that it has run. */
    void madeProgress(String key) {
        MailboxRow row = table.mailbox(key);
        if (row == null || row.getDeaths() == 0) return;
        row.setDeaths(0);
        table.putMailbox(key, row);
    }

    /** The entity's header, if it has a live holder. */
    @Nullable
    Header holderOf(String key) {
        Header header = ledger.header(key);
        return header != null && senders.isAlive(header.holder()) ? header : null;
    }

    /** Call it at the end of each request, so that messages follow the grant of their recipient. */
    void deliver(long nowMs) {
        if (touched.isEmpty()) return;
        touched.forEach((key, added) -> deliver(key, added, nowMs));
        touched.clear();
    }

    private void deliver(String key, List<StoredMessage> added, long nowMs) {
        MailboxRow row = table.mailbox(key);
        if (row == null) return;
        Header held = holderOf(key);
        if (held != null && held.holder() == row.getHolder() && held.epoch() == row.getEpoch()) {
            if (!added.isEmpty()) tell(key, row, MessageTable.page(added.iterator()), added.size());
            return;
        }
        boolean hadHolder = row.getHolder() != 0;
        if (hadHolder && !senders.isAlive(row.getHolder())) row = afterDeath(key, row, nowMs);
        if (row == null) return;
        row.setHolder(held == null ? 0 : held.holder());
        if (held == null) {
            wake(key, row, hadHolder);
        } else {
            row.setEpoch(held.epoch());
            row.setWoken(0);
            // Nearly always the mailbox was empty, and listing it would go to the disk.
            boolean isAllNew = row.getMessages() == added.size() && !hadHolder;
            List<StoredMessage> page =
                    isAllNew ? MessageTable.page(added.iterator()) : table.page(table.waitingFor(key, 0));
            tell(key, row, page, row.getMessages());
        }
        table.putMailbox(key, row);
    }

    /** A handler that ends its process would otherwise end every worker in turn. */
    private @Nullable MailboxRow afterDeath(String key, MailboxRow row, long nowMs) {
        int deaths = row.getDeaths() + 1;
        MailboxRow left = row;
        if (deaths == DEATHS_UNTIL_FAILED) {
            String why = deaths + " workers in a row died while it was next";
            fail(table.waitingFor(key, 0).get(0), new Failure(FailureCause.CRASHED, why), nowMs);
            left = table.mailbox(key);
        }
        if (left != null) left.setDeaths(deaths % DEATHS_UNTIL_FAILED);
        return left;
    }

    private void wake(String key, MailboxRow row, boolean again) {
        List<Long> candidates = serving.candidatesFor(key);
        boolean isWoken = candidates.contains(row.getWoken());
        if (!isWoken) row.setWoken(candidates.isEmpty() ? 0 : candidates.get(0));
        if (row.getWoken() != 0 && (again || !isWoken)) replies.tell(row.getWoken(), new Wake(key));
    }

    private void tell(String key, MailboxRow row, List<StoredMessage> page, int of) {
        boolean suspect = row.getDeaths() >= DEATHS_UNTIL_SUSPECT;
        replies.tell(row.getHolder(), new Mail(key, row.getEpoch(), page, false, page.size() < of, suspect));
    }

    private @Nullable Failure obstacleTo(StoredMessage stored) {
        Message message = stored.getMessage();
        Header header = ledger.header(message.getTo());
        if ((header == null || header.deleted()) && !stored.getOnDemand() && !serving.isOnDemand(message.getTo()))
            return new Failure(FailureCause.NO_RECIPIENT, header == null ? "it has no record" : "it was deleted");
        MailboxRow row = table.mailbox(message.getTo());
        if (row == null
                || (row.getMessages() < Limits.MAX_MAILBOX_MESSAGES
                        && row.getBytes() + message.getBody().remaining() <= Limits.MAX_MAILBOX_BYTES)) return null;
        return new Failure(
                FailureCause.MAILBOX_FULL,
                row.getMessages() + " messages of " + row.getBytes() + " bytes wait for it, and the limits are "
                        + Limits.MAX_MAILBOX_MESSAGES + " and " + Limits.MAX_MAILBOX_BYTES);
    }

    private void fail(String key, Failure failure, long nowMs) {
        outcomes.fail(key, MessageState.WAITING, table.get(key), failure, Origin.of(nowMs, ""));
    }

    private List<StoredMessage> touch(String key) {
        return touched.computeIfAbsent(key, unused -> new ArrayList<>(1));
    }
}
