package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.checkpoint.rule.HolderWrites.Write;
import dev.meshkeep.schemas.Places;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Amend;
import dev.meshkeep.schemas.event.AnswerPatch;
import dev.meshkeep.schemas.event.Barrier;
import dev.meshkeep.schemas.event.CancelClaimKey;
import dev.meshkeep.schemas.event.Census;
import dev.meshkeep.schemas.event.Claim;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Clear;
import dev.meshkeep.schemas.event.Cleared;
import dev.meshkeep.schemas.event.Committed;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.Counted;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Finish;
import dev.meshkeep.schemas.event.Freeze;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Hello;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.IntentsDone;
import dev.meshkeep.schemas.event.ListIntents;
import dev.meshkeep.schemas.event.OpenIntents;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.Patch;
import dev.meshkeep.schemas.event.Peek;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.Ping;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.RuleSettings;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.SenderRow;
import dev.meshkeep.schemas.event.Unclaim;
import dev.meshkeep.schemas.event.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Judges the requests of one partition, in log order. It remembers some of what it read from its ledger, so a ledger
 * that was rolled back or rebuilt needs a new rule.
 */
public final class Rule {
    private static final int KEYS_PER_PAGE = 4_096;

    private final int partition;
    private final int partitions;
    private final Ledger ledger;
    private final Settings settings;
    private final Intents intents;
    private final Replies replies;
    private final Senders senders;
    private final Watchers watchers;
    private final PlaceClaims places;
    private final Ownership ownership;
    private final HolderWrites writes;
    private final PatchRelay patches;
    private final RollbackRule rollbacks;
    private final MessageRule messages;

    /** The barriers whose senders wait for the next commit. */
    private final List<Request> barriers = new ArrayList<>();

    public Rule(int partition, int partitions, Ledger ledger, ReplySink sink) {
        KeyQueues queues = new KeyQueues(ledger);
        this.partition = partition;
        this.partitions = partitions;
        this.ledger = ledger;
        this.settings = new Settings(ledger);
        this.intents = new Intents(ledger);
        this.senders = new Senders(ledger);
        this.replies = new Replies(partition, ledger, senders, sink);
        this.messages = new MessageRule(ledger, senders, replies);
        this.watchers = new Watchers(ledger, senders, replies);
        this.places = new PlaceClaims(ledger, senders, replies, watchers, messages.mailboxes);
        this.ownership = new Ownership(
                ledger,
                senders,
                replies,
                watchers,
                places,
                queues,
                new Tombstones(ledger, settings),
                messages.mailboxes);
        this.writes = new HolderWrites(ledger, senders, replies, queues, ownership);
        this.patches = new PatchRelay(ledger, senders, replies, writes);
        this.rollbacks = new RollbackRule(ledger, replies, ownership, messages.tools);
    }

    /**
     * Judges the next request of the log. If it is none that could ever be applied, this gives the cause, for the quarantine.
     *
     * @param logTimeMs the time that the broker gave the request
     */
    public Optional<String> judge(byte @Nullable [] rawKey, Request request, long logTimeMs) {
        String key;
        try {
            key = new Intake(partition, partitions, settings.maxStateBytes()).keyOf(rawKey, request);
        } catch (IllegalArgumentException e) {
            String cause = String.valueOf(e.getMessage());
            if (admits(request, "")) {
                replies.refuse(request, "", Refusal.INVALID, cause);
                acknowledge(request);
            }
            return Optional.of(cause);
        }
        apply(key, request, logTimeMs);
        return Optional.empty();
    }

    /** Applies a request that passed {@link Intake}. */
    void apply(String key, Request request, long logTimeMs) {
        if (admits(request, key) && (fromAnyone(key, request, logTimeMs) || fromWorker(key, request, logTimeMs))) {
            messages.endRequest(logTimeMs);
            acknowledge(request);
        }
    }

    /** Call it after the last request of each record of the log. */
    public void endRecord() {
        watchers.flush();
    }

    /** The log time before which a Tick would do nothing. */
    public long nextDueMs() {
        return messages.nextDueMs();
    }

    /** Everything that was judged is committed. */
    public void committed() {
        barriers.forEach(barrier -> replies.answerUnnumbered(barrier, new Committed()));
        barriers.clear();
    }

    /** An ack covers everything before it, so a fenced worker gets none, whatever it sends. */
    private boolean admits(Request request, String key) {
        if (senders.mayAsk(request.getSender())) return true;
        replies.answerUnnumbered(request, new Refused(key, Refusal.FENCED, "the sender was declared dead"));
        return false;
    }

    /** Whether an incarnation that a record names still holds it. */
    public boolean isAlive(long holder) {
        return senders.isAlive(holder);
    }

    /** The same for a reader, who has the control rows by name and no rule. */
    public static boolean isAlive(long holder, Function<String, @Nullable ControlRow> rows) {
        return Senders.isAlive(holder, rows);
    }

    private void acknowledge(Request request) {
        if (request.getWantsAck()) replies.answer(request, new Ack());
    }

    /** Applies a request that needs no incarnation, and says whether it was one. */
    private boolean fromAnyone(String key, Request request, long nowMs) {
        Object body = request.getBody();
        if (messages.fromAnyone(key, request, nowMs)) return true;
        if (body instanceof Edit edit) {
            ownership.edit(
                    key,
                    new Waiter(request.getSender(), request.getSequence(), edit, null, false),
                    request.getWantsAck(),
                    nowMs);
        } else if (body instanceof Amend amend) {
            ownership.edit(
                    key,
                    new Waiter(request.getSender(), request.getSequence(), amend.getEdit(), amend.getBase(), false),
                    true,
                    nowMs);
        } else if (body instanceof Patch patch) {
            patches.forward(key, request, patch);
        } else if (body instanceof Freeze freeze) {
            String worker = senders.freeze(freeze.getIncarnation());
            intents.dropIncomplete(freeze.getIncarnation());
            replies.answer(request, intents.page(freeze.getIncarnation(), worker, freeze.getFrom()));
        } else if (body instanceof ListIntents) {
            replies.answer(request, new OpenIntents(intents.open()));
        } else if (body instanceof Finish finish) {
            finish(finish, nowMs);
        } else if (body instanceof Fence fence) {
            senders.fence(fence.getIncarnation());
            ownership.afterFence(fence.getIncarnation(), nowMs);
            places.afterFence(fence.getIncarnation());
            patches.afterFence(fence.getIncarnation());
            messages.afterFence(fence.getIncarnation());
            watchers.afterFence(fence.getIncarnation());
            intents.afterFence(fence.getIncarnation());
            replies.afterFence(fence.getIncarnation());
        } else if (body instanceof RuleSettings next) {
            settings.change(next);
        } else if (body instanceof Barrier) {
            if (request.getWantsAck()) barriers.add(request);
        } else if (body instanceof Peek) {
            replies.answer(request, new Peeked(peek(key)));
        } else if (body instanceof Census census) {
            replies.answer(request, count(census));
        } else if (body instanceof Clear clear) {
            replies.answer(request, clear(clear, nowMs));
        } else {
            return body instanceof Ping || watchers.apply(request) || rollbacks.apply(key, request, nowMs);
        }
        return true;
    }

    /** Applies a worker's request, and says whether the partition knows the worker. */
    private boolean fromWorker(String key, Request request, long nowMs) {
        long sender = request.getSender();
        Object body = request.getBody();
        if (body instanceof Hello hello) senders.meet(sender, hello.getWorker());
        SenderRow row = senders.find(sender);
        if (row == null) {
            // It may have counted the replies of another world.
            replies.answerUnnumbered(
                    request, new Refused(key, Refusal.UNKNOWN_SENDER, "this world has never met the sender"));
            return false;
        }
        if (request.getTransactional() && !senders.advance(sender, request.getSequence())) return true;
        if (write(new Write(key, request, row.getWorker(), nowMs), body)) return true;
        if (body instanceof Intent intent) {
            intents.add(sender, intent);
        } else if (body instanceof IntentsDone done) {
            intents.dropThrough(sender, done.getThrough());
        } else if (body instanceof Claim claim) {
            replies.answer(request, places.page(sender, claim));
        } else if (body instanceof Unclaim unclaim) {
            places.unclaim(sender, unclaim.getPlaces());
        } else if (body instanceof ClaimKey claim) {
            ownership.claimKey(key, sender, request.getSequence(), claim, nowMs);
        } else if (body instanceof CancelClaimKey) {
            ownership.withdraw(key, sender, nowMs);
            messages.mailboxes.claimWithdrawn(key, sender);
        } else {
            messages.fromWorker(key, request);
        }
        return true;
    }

    /** Applies a holder's write, and says whether it was one. */
    private boolean write(Write write, Object body) {
        if (body instanceof Save save) {
            writes.save(write, save);
        } else if (body instanceof Delete delete) {
            writes.delete(write, delete);
        } else if (body instanceof HandOver handOver) {
            writes.handOver(write, handOver);
        } else if (body instanceof Release release) {
            writes.release(write, release);
        } else if (body instanceof AnswerPatch answer) {
            patches.answer(write, answer);
        } else {
            return messages.write(write, writes);
        }
        return true;
    }

    private void finish(Finish finish, long nowMs) {
        long incarnation = finish.getIncarnation();
        if (!senders.isAlive(incarnation) || senders.mayAsk(incarnation)) return;
        for (Part part : finish.getParts()) {
            if (!senders.advance(incarnation, part.getSequence())) continue;
            Request request = new Request(incarnation, part.getSequence(), false, true, part.getBody());
            Write write = new Write(part.getKey(), request, finish.getWorker(), nowMs);
            Object body = writes.standingAlone(write);
            if (body != null) write(write, body);
        }
    }

    private @Nullable EntityRecord peek(String key) {
        Header header = ledger.header(key);
        if (header == null || (header.deleted() && !MessageRecords.isKey(key))) return null;
        EntityRecord record = ledger.record(key);
        return senders.isAlive(header.holder()) ? record : Versions.untouched(record.getChange(), record);
    }

    private Counted count(Census census) {
        if (census.getContainer().isEmpty()) return new Counted(ledger.countInScope(census.getScope()), "");
        List<String> keys = ledger.keysIn(Places.container(census.getContainer()), census.getAfter(), KEYS_PER_PAGE);
        long records = keys.stream()
                .filter(key -> requireNonNull(ledger.header(key)).scope().equals(census.getScope()))
                .count();
        return new Counted(records, cursorAfter(keys));
    }

    private static String cursorAfter(List<String> page) {
        return page.size() < KEYS_PER_PAGE ? "" : page.get(page.size() - 1);
    }

    private Cleared clear(Clear clear, long nowMs) {
        List<String> keys = ledger.keys(clear.getAfter(), KEYS_PER_PAGE);
        long deleted = 0;
        for (String key : keys) {
            Header header = ledger.header(key);
            if (MessageRecords.isKey(key)) {
                messages.tools.overwrite(key, null, MessageTable.Origin.of(nowMs, clear.getSavedBy()));
            } else if (header != null && !header.deleted() && !senders.isAlive(header.holder())) {
                ownership.store(
                        key,
                        header,
                        Versions.deletedByTool(ledger.record(key), nowMs, clear.getSavedBy(), "clear"),
                        nowMs);
                deleted++;
            }
        }
        return new Cleared(deleted, cursorAfter(keys));
    }
}
