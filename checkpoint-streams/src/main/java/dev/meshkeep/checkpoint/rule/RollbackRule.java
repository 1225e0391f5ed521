package dev.meshkeep.checkpoint.rule;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.ApplyRollback;
import dev.meshkeep.schemas.event.ControlRow;
import dev.meshkeep.schemas.event.DecideRollback;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.LeadRollback;
import dev.meshkeep.schemas.event.Pause;
import dev.meshkeep.schemas.event.PauseRow;
import dev.meshkeep.schemas.event.Paused;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Resume;
import dev.meshkeep.schemas.event.RollbackDecision;
import dev.meshkeep.schemas.event.RollbackState;
import dev.meshkeep.schemas.event.Swept;
import java.util.function.BiConsumer;

/** A partition's part in rollbacks. One partition also keeps who leads each, and what was decided. */
final class RollbackRule {
    private static final int KEYS_PER_PAGE = 4_096;
    private static final int BYTES_PER_PAGE = 4 << 20;

    private final Ledger ledger;
    private final Replies replies;
    private final Ownership ownership;
    private final Pauses pauses;
    private final MessageTools messages;

    RollbackRule(Ledger ledger, Replies replies, Ownership ownership, MessageTools messages) {
        this.messages = messages;
        this.ledger = ledger;
        this.replies = replies;
        this.ownership = ownership;
        this.pauses = new Pauses(ledger);
    }

    /** Applies a request of a rollback, and says whether it was one. */
    boolean apply(String key, Request request, long nowMs) {
        Object body = request.getBody();
        long sender = request.getSender();
        Object answer;
        if (body instanceof LeadRollback lead) {
            answer = lead(sender, lead);
        } else if (body instanceof Pause pause) {
            answer = pause(key, sender, pause);
        } else if (body instanceof DecideRollback decide) {
            answer = decide(sender, decide);
        } else if (body instanceof ApplyRollback apply) {
            answer = sweep(apply.getRollback(), apply.getAfter(), (paused, row) -> {
                if (row.getStaged() == null || row.getStagedBy() != apply.getStagedBy()) return;
                pauses.put(paused, new PauseRow(row.getRollback(), 0L, null));
                Edit edit = row.getStaged();
                if (MessageRecords.isKey(paused)) {
                    messages.overwrite(paused, edit.getEntity(), MessageTable.Origin.of(nowMs, edit));
                } else {
                    ownership.overwrite(paused, edit, nowMs);
                }
            });
        } else if (body instanceof Resume resume) {
            answer = sweep(resume.getRollback(), resume.getAfter(), (paused, row) -> {
                pauses.remove(paused);
                ownership.offerIfFree(paused, nowMs);
            });
        } else {
            return false;
        }
        replies.answer(request, answer);
        return true;
    }

    private RollbackState lead(long sender, LeadRollback lead) {
        RollbackState state = stateOf(lead.getRollback());
        if (state.getLeader() != sender && state.getLeader() != lead.getPrevious()) return state;
        return store(
                lead.getRollback(),
                new RollbackState(
                        sender, state.getBeats() + 1, state.getDecision(), state.getDecidedBy(), state.getWhyNot()));
    }

    private RollbackState decide(long sender, DecideRollback decide) {
        RollbackState state = stateOf(decide.getRollback());
        if (state.getLeader() != sender || state.getDecision() != RollbackDecision.OPEN) return state;
        RollbackDecision decision =
                decide.getWhyNot().isEmpty() ? RollbackDecision.COMMITTED : RollbackDecision.ABANDONED;
        return store(
                decide.getRollback(),
                new RollbackState(sender, state.getBeats(), decision, sender, decide.getWhyNot()));
    }

    private Object pause(String key, long sender, Pause pause) {
        PauseRow before = pauses.find(key);
        if (before != null && before.getRollback() != pause.getRollback())
            return new Refused(key, Refusal.HELD, "another rollback has it");
        if (before == null || pause.getStaged() != null)
            pauses.put(key, new PauseRow(pause.getRollback(), sender, pause.getStaged()));
        return new Paused(MessageRecords.isKey(key) ? messages.obstacleTo(key).isEmpty() : !ownership.askToStop(key));
    }

    private Swept sweep(long rollback, String after, BiConsumer<String, PauseRow> action) {
        int keys = 0;
        long bytes = 0;
        for (String key : pauses.keysAfter(after)) {
            PauseRow row = requireNonNull(pauses.find(key));
            if (row.getRollback() == rollback) action.accept(key, row);
            if (row.getStaged() != null && row.getStaged().getEntity() != null)
                bytes += row.getStaged().getEntity().getState().remaining();
            if (++keys == KEYS_PER_PAGE || bytes >= BYTES_PER_PAGE) return new Swept(key);
        }
        return new Swept("");
    }

    private RollbackState stateOf(long rollback) {
        ControlRow row = ledger.row(nameOf(rollback));
        return row == null ? new RollbackState(0L, 0L, RollbackDecision.OPEN, 0L, "") : (RollbackState) row.getBody();
    }

    private RollbackState store(long rollback, RollbackState state) {
        ledger.putRow(nameOf(rollback), new ControlRow(state));
        return state;
    }

    private static String nameOf(long rollback) {
        return "rollback/" + Topics.hex(rollback);
    }
}
