package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.checkpoint.rule.HolderWrites.Write;
import dev.meshkeep.checkpoint.rule.MessageTable.Origin;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.CancelTimer;
import dev.meshkeep.schemas.event.CountMessages;
import dev.meshkeep.schemas.event.DecideMessage;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.FetchMail;
import dev.meshkeep.schemas.event.FetchReturns;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.ListLapsedNotes;
import dev.meshkeep.schemas.event.ListMessages;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.PassOn;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Returned;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.Serve;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Submit;
import dev.meshkeep.schemas.event.Tick;
import dev.meshkeep.schemas.event.Transaction;
import java.util.List;

/** Judges the requests that concern messages and timers. */
final class MessageRule {
    private static final int TIMERS_PER_TICK = 1_024;

    final Mailboxes mailboxes;
    final MessageTools tools;

    private final Replies replies;
    private final MessageTable table;
    private final ServingWorkers serving;
    private final MessageOutcomes outcomes;

    MessageRule(Ledger ledger, Senders senders, Replies replies) {
        this.replies = replies;
        table = new MessageTable(ledger);
        serving = new ServingWorkers(ledger);
        outcomes = new MessageOutcomes(ledger, senders, replies, table, serving);
        mailboxes = new Mailboxes(ledger, senders, replies, table, serving, outcomes);
        tools = new MessageTools(ledger, table, serving, outcomes, mailboxes);
    }

    /** Applies a request that needs no incarnation, and says whether it was one of these. */
    boolean fromAnyone(String key, Request request, long nowMs) {
        Object body = request.getBody();
        if (body instanceof Tick) {
            tick(nowMs);
        } else if (body instanceof Submit submit) {
            replies.answer(request, tools.submit(submit, nowMs));
        } else if (body instanceof ListMessages list) {
            replies.answer(request, tools.list(list));
        } else if (body instanceof ListLapsedNotes list) {
            replies.answer(request, new MessagePage(table.notesLapsedBy(list.getBy()), ""));
        } else if (body instanceof DecideMessage decide) {
            replies.answer(request, tools.decide(MessageRecords.keyOf(key, decide.getId()), decide, nowMs));
        } else if (body instanceof CountMessages) {
            replies.answer(request, table.counts());
        } else if (body instanceof Edit edit && MessageRecords.isKey(key)) {
            Object verdict = tools.edit(key, edit, nowMs);
            if (request.getWantsAck() || edit.getForce() || verdict instanceof Refused)
                replies.answer(request, verdict);
        } else {
            return false;
        }
        return true;
    }

    /** Applies a write that may be a part of an atomic batch, and says whether it was one of these. */
    boolean write(Write write, HolderWrites writes) {
        Object body = write.request().getBody();
        if (body instanceof Send send) {
            String key = MessageRecords.keyOf(write.key(), send.getMessage().getId());
            if (table.find(key) == null)
                mailboxes.accept(
                        key, send.getMessage(), MessageRecords.NOTHING, Origin.of(write, send.getTransaction()));
        } else if (body instanceof Handled handled) {
            handled(write, handled, writes);
        } else if (body instanceof CancelTimer cancel) {
            cancel(MessageRecords.keyOf(write.key(), cancel.getId()), Origin.of(write, cancel.getTransaction()));
        } else if (body instanceof Returned returned) {
            outcomes.returned(
                    MessageRecords.keyOf(write.key(), returned.getId()), Origin.of(write, returned.getTransaction()));
        } else {
            return false;
        }
        return true;
    }

    void fromWorker(String key, Request request) {
        Object body = request.getBody();
        long worker = request.getSender();
        if (body instanceof FetchMail fetch) {
            mailboxes.fetch(key, worker, fetch);
        } else if (body instanceof PassOn pass) {
            mailboxes.passOn(key, worker, pass.getTo());
        } else if (body instanceof Serve serve) {
            changeServing(() -> serving.serve(worker, serve.getTypes()));
        } else if (body instanceof FetchReturns) {
            replies.answer(request, outcomes.returnsFor(worker));
        }
    }

    /** Whatever the incarnation began is applied by now. */
    void afterFence(long incarnation) {
        changeServing(() -> serving.remove(incarnation));
    }

    void endRequest(long nowMs) {
        mailboxes.deliver(nowMs);
        table.storeTotals();
    }

    long nextDueMs() {
        return table.nextDueMs();
    }

    private void changeServing(Runnable change) {
        long courier = serving.courier();
        change.run();
        if (serving.courier() != courier) outcomes.callCourier();
        mailboxes.reconsiderOnDemand();
    }

    private void handled(Write write, Handled handled, HolderWrites writes) {
        Save save = handled.getSave();
        if (save == null ? writes.held(write, handled.getEpoch()) == null : !writes.save(write, save)) return;
        for (HandlerOutcome outcome : handled.getOutcomes()) {
            String key = MessageRecords.keyOf(write.key(), outcome.getId());
            StoredMessage stored = table.find(key);
            if (stored == null || stored.getState() != MessageState.WAITING) continue;
            if (outcome.getFailure() != null) {
                outcomes.fail(key, MessageState.WAITING, stored, outcome.getFailure(), Origin.of(write, null));
            } else {
                Transaction transaction = save == null ? handled.getTransaction() : save.getTransaction();
                outcomes.handled(key, stored, outcome.getAnswer(), Origin.of(write, transaction));
            }
        }
        mailboxes.madeProgress(write.key());
    }

    /** A timer may hold goods, so one that can go back does. */
    private void cancel(String key, Origin origin) {
        StoredMessage stored = table.find(key);
        if (stored == null || stored.getState() != MessageState.SCHEDULED) return;
        if (stored.getMessage().getReturnable()) {
            Failure cancelled = new Failure(FailureCause.CANCELLED, "it was cancelled");
            outcomes.fail(key, MessageState.SCHEDULED, stored, cancelled, origin);
        } else {
            outcomes.settle(key, stored, MessageState.DISCARDED, origin);
        }
    }

    private void tick(long nowMs) {
        // In growing steps, since most ticks have few that are due and a listing reads the disk.
        for (int limit = 16; limit <= TIMERS_PER_TICK && table.nextDueMs() <= nowMs; limit *= 4) {
            List<String> keys = table.earliest(limit);
            for (String key : keys) {
                StoredMessage stored = table.get(key);
                table.nothingIsDueBefore(stored.getUntil());
                if (stored.getUntil() > nowMs) return;
                if (stored.getState() == MessageState.SCHEDULED) {
                    mailboxes.enqueue(key, MessageState.SCHEDULED, stored, Origin.of(nowMs, ""));
                } else {
                    table.remove(key, stored, Origin.of(nowMs, ""));
                }
            }
            if (keys.size() < limit) table.nothingIsDueBefore(MessageTable.NEVER);
        }
    }
}
