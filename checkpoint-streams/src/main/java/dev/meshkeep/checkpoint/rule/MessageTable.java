package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.MailboxRow;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageCounts;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.MessageTotalsRow;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stores a partition's messages, and keeps their totals and the sizes of the mailboxes in step with them. */
final class MessageTable {
    /** What a version of a message says of the request that wrote it. */
    record Origin(
            long atMs,
            String by,
            String reason,
            long sequence,
            @Nullable Transaction transaction) {
        static Origin of(long atMs, String by) {
            return new Origin(atMs, by, "", 0, null);
        }

        static Origin of(long atMs, Edit edit) {
            return new Origin(atMs, edit.getSavedBy(), edit.getReason(), 0, null);
        }

        static Origin of(HolderWrites.Write write, @Nullable Transaction transaction) {
            return new Origin(write.atMs(), write.worker(), "", write.request().getSequence(), transaction);
        }

        /** Every message of a save would repeat all the others, so each names only itself and the save's first entity. */
        private @Nullable Transaction transactionOf(String key, long epoch) {
            if (transaction == null || transaction.getMembers().isEmpty()) return null;
            TransactionMember first = transaction.getMembers().get(0);
            if (MessageRecords.isKey(first.getKey())) return transaction;
            List<TransactionMember> members = List.of(first, new TransactionMember(key, epoch));
            return new Transaction(transaction.getId(), transaction.getWriter(), transaction.getSequence(), members);
        }
    }

    static final String DEAD = "d";
    static final String RETURNING = "r";
    static final long NEVER = Long.MAX_VALUE;

    private static final String TIMED = "t";
    private static final String NOTES = "i";
    private static final int NOTES_PER_PAGE = 256;
    private static final String TOTALS = "messages";
    private static final String MAILBOX = "mailbox/";
    private static final int MESSAGES_PER_PAGE = 8_192;
    private static final int BYTES_PER_PAGE = 1 << 20;

    private final Ledger ledger;
    private final MessageCounts counts;
    private long lastNumber;
    private long nextDueMs = NEVER;
    private boolean totalsChanged;

    MessageTable(Ledger ledger) {
        this.ledger = ledger;
        ControlRow row = ledger.row(TOTALS);
        if (row != null && row.getBody() instanceof MessageTotalsRow totals) {
            lastNumber = totals.getLastNumber();
            nextDueMs = totals.getNextDueAt();
            counts = copy(totals.getCounts());
        } else {
            counts = new MessageCounts(0L, 0L, 0L, 0L);
        }
    }

    /** Where the index lists a message. The places of those with a time sort by it. */
    static String placeOf(StoredMessage stored) {
        return switch (stored.getState()) {
            case WAITING -> mailboxPlace(stored.getMessage().getTo());
            case RETURNING -> RETURNING;
            case DEAD -> DEAD;
            case SCHEDULED, HANDLED, DISCARDED -> TIMED + Topics.hex(stored.getUntil());
            case RESERVED -> NOTES + Topics.hex(stored.getUntil());
        };
    }

    /** A copy, which the caller may change. */
    @Nullable
    StoredMessage find(String key) {
        return ledger.header(key) == null ? null : get(key);
    }

    StoredMessage get(String key) {
        return MessageRecords.messageOf(ledger.record(key).getEntity());
    }

    long nextNumber() {
        return lastNumber + 1;
    }

    /** Stores a message, given the state that it had. */
    void put(String key, @Nullable MessageState before, StoredMessage next, Origin origin) {
        if (before != null) count(before, next.getMessage(), -1);
        count(next.getState(), next.getMessage(), 1);
        lastNumber = Math.max(lastNumber, next.getNumber());
        String place = placeOf(next);
        if (place.startsWith(TIMED)) nextDueMs = Math.min(nextDueMs, next.getUntil());
        boolean settled = next.getState() == MessageState.HANDLED || next.getState() == MessageState.DISCARDED;
        EntityRecord record = version(key, Change.SAVED, settled, MessageRecords.entityOf(next), origin);
        ledger.put(key, record, Header.ofMessage(record, place, next.getNumber()));
    }

    /** Nobody writes a message late, so its tombstone is only for the topic's readers, and expires at once. */
    void remove(String key, StoredMessage stored, Origin origin) {
        uncount(stored);
        EntityRecord record = version(key, Change.DELETED, true, MessageRecords.blank(), origin);
        ledger.put(key, record, Header.of(record));
        ledger.remove(key);
    }

    /** Takes a message out of the totals, before another is put in its place as a new one. */
    void uncount(StoredMessage stored) {
        count(stored.getState(), stored.getMessage(), -1);
    }

    /** A copy, which the caller may change. Null if nothing waits. */
    @Nullable
    MailboxRow mailbox(String recipient) {
        ControlRow row = counts.getWaiting() == 0 ? null : ledger.row(MAILBOX + recipient);
        if (row == null) return null;
        MailboxRow was = (MailboxRow) row.getBody();
        return new MailboxRow(
                was.getMessages(), was.getBytes(), was.getHolder(), was.getEpoch(), was.getWoken(), was.getDeaths());
    }

    void putMailbox(String recipient, MailboxRow row) {
        ledger.putRow(MAILBOX + recipient, new ControlRow(row));
    }

    /** The recipients for which something waits. */
    List<String> recipients(String keyPrefix) {
        if (counts.getWaiting() == 0) return List.of();
        return ledger.rowNames(MAILBOX + keyPrefix).stream()
                .map(name -> name.substring(MAILBOX.length()))
                .toList();
    }

    /** The keys in a mailbox, in its order, from after a number. */
    List<String> waitingFor(String recipient, long after) {
        SortedMap<Long, List<String>> byNumber = new TreeMap<>();
        for (String key : ledger.keysIn(mailboxPlace(recipient), "", Integer.MAX_VALUE)) {
            long number = requireNonNull(ledger.header(key)).messageNumber();
            if (number > after)
                byNumber.computeIfAbsent(number, same -> new ArrayList<>(1)).add(key);
        }
        return byNumber.values().stream().flatMap(List::stream).toList();
    }

    /** As many of some messages as fit in one reply. */
    static List<StoredMessage> page(Iterator<StoredMessage> messages) {
        List<StoredMessage> page = new ArrayList<>();
        for (int bytes = 0; bytes < BYTES_PER_PAGE && page.size() < MESSAGES_PER_PAGE && messages.hasNext(); ) {
            page.add(messages.next());
            bytes += MessageRecords.sizeOf(page.get(page.size() - 1));
        }
        return page;
    }

    List<StoredMessage> page(List<String> keys) {
        return page(keys.stream().map(this::get).iterator());
    }

    /** The first keys of those with a time, in its order. */
    List<String> earliest(int limit) {
        return nextDueMs == NEVER ? List.of() : ledger.keysByPlace(TIMED, Topics.hex(nextDueMs), limit);
    }

    /** No tick removes a note, since its message is on another partition and may still be there. */
    List<StoredMessage> notesLapsedBy(long timeMs) {
        return ledger.keysByPlace(NOTES, "", NOTES_PER_PAGE).stream()
                .map(this::get)
                .takeWhile(note -> note.getUntil() <= timeMs)
                .toList();
    }

    long nextDueMs() {
        return nextDueMs;
    }

    void nothingIsDueBefore(long timeMs) {
        totalsChanged |= timeMs != nextDueMs;
        nextDueMs = timeMs;
    }

    MessageCounts counts() {
        return copy(counts);
    }

    /** Call it at the end of each request. */
    void storeTotals() {
        if (totalsChanged) ledger.putRow(TOTALS, new ControlRow(new MessageTotalsRow(lastNumber, nextDueMs, counts())));
        totalsChanged = false;
    }

    private EntityRecord version(String key, Change change, boolean settled, Entity entity, Origin origin) {
        Header old = ledger.header(key);
        long epoch = settled ? 2 : old == null ? 1 : old.epoch();
        EntityRecord record = Versions.saved(
                change,
                epoch,
                old == null ? 1 : old.version() + 1,
                entity,
                origin.atMs(),
                origin.by(),
                origin.reason());
        record.setSequence(origin.transaction() == null && old != null ? old.sequence() : origin.sequence());
        record.setTransaction(origin.transactionOf(key, epoch));
        return record;
    }

    private void count(MessageState state, Message message, int change) {
        totalsChanged = true;
        switch (state) {
            case WAITING -> resize(message, change);
            case SCHEDULED -> counts.setScheduled(counts.getScheduled() + change);
            case RETURNING -> counts.setReturning(counts.getReturning() + change);
            case DEAD -> counts.setDead(counts.getDead() + change);
            case HANDLED, DISCARDED, RESERVED -> {}
        }
    }

    private void resize(Message message, int change) {
        MailboxRow row = mailbox(message.getTo());
        if (row == null) row = new MailboxRow(0, 0L, 0L, 0L, 0L, 0);
        counts.setWaiting(counts.getWaiting() + change);
        row.setMessages(row.getMessages() + change);
        row.setBytes(row.getBytes() + (long) change * message.getBody().remaining());
        if (row.getMessages() == 0) {
            ledger.removeRow(MAILBOX + message.getTo());
        } else {
            putMailbox(message.getTo(), row);
        }
    }

    private static String mailboxPlace(String recipient) {
        return "m" + recipient;
    }

    private static MessageCounts copy(MessageCounts of) {
        return new MessageCounts(of.getWaiting(), of.getScheduled(), of.getReturning(), of.getDead());
    }
}
