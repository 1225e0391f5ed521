package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Delete;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.HandOver;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Release;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a live worker may do to an entity that it holds: save, delete, hand over and release. */
final class HolderWrites {
    /** A request for one entity, with the id of the worker that sent it and its time in the log. */
    record Write(String key, Request request, String worker, long atMs) {}

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final KeyQueues queues;
    private final Ownership ownership;

    HolderWrites(Ledger ledger, Senders senders, Replies replies, KeyQueues queues, Ownership ownership) {
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.queues = queues;
        this.ownership = ownership;
    }

    /** Says whether it was stored. */
    boolean save(Write write, Save save) {
        Header old = ledger.header(write.key());
        long sender = write.request().getSender();
        long sequence = write.request().getSequence();
        Verdict verdict = save.getCreates()
                ? EpochRule.judgeCreate(old, queues.find(write.key()), sender, save.getEpoch(), sequence)
                : EpochRule.judge(old, sender, save.getEpoch(), sequence);
        if (!accepts(verdict, write, old, save.getEpoch())) return false;
        long version = old == null || old.deleted() ? 1 : old.version() + 1;
        EntityRecord next = Versions.saved(
                Change.SAVED,
                save.getEpoch(),
                version,
                save.getEntity(),
                write.atMs(),
                write.worker(),
                save.getReason());
        next.setHolder(sender);
        next.setTransaction(save.getTransaction());
        if (save.getPoseOnly()) {
            next.setSequence(sequence);
            ownership.storePose(write.key(), Objects.requireNonNull(old), next);
        } else {
            store(write, old, next);
        }
        return true;
    }

    /**
     * Readies a key for the part of a dead worker, whose create may have been lost. Gives the part's body as it is to be
     * applied, or null if there is nothing to apply it to.
     */
    @Nullable
    Object standingAlone(Write write) {
        Object body = write.request().getBody();
        Header stored = ledger.header(write.key());
        if (stored != null && !stored.deleted()) return body;
        if (body instanceof Save save)
            return new Save(save.getEpoch(), true, false, save.getReason(), save.getTransaction(), save.getEntity());
        if (body instanceof HandOver handOver)
            return handOver.getEpoch() == 0 || create(write, handOver.getEpoch(), handOver.getEntity()) ? body : null;
        if (body instanceof Release release)
            return release.getEntity() != null && create(write, release.getEpoch(), release.getEntity()) ? body : null;
        return body instanceof Delete ? null : body;
    }

    private boolean create(Write before, long epoch, Entity entity) {
        Save create = new Save(epoch, true, false, "", null, entity);
        Request lost =
                new Request(before.request().getSender(), before.request().getSequence() - 1, false, false, create);
        return save(new Write(before.key(), lost, before.worker(), before.atMs()), create);
    }

    void delete(Write write, Delete delete) {
        Header old = held(write, delete.getEpoch());
        if (old == null) return;
        EntityRecord next =
                Versions.deleted(ledger.record(write.key()), write.atMs(), write.worker(), delete.getReason());
        next.setTransaction(delete.getTransaction());
        store(write, old, next);
    }

    void handOver(Write write, HandOver handOver) {
        if (handOver.getEpoch() == 0) {
            deliver(write, handOver, 0);
            return;
        }
        Header old = held(write, handOver.getEpoch());
        if (old == null) return;
        long epoch = old.epoch() + 1;
        EntityRecord next = Versions.saved(
                Change.HANDED_OVER, epoch, old.version() + 1, handOver.getEntity(), write.atMs(), write.worker(), "");
        if (deliver(write, handOver, epoch)) next.setHolder(handOver.getTarget());
        ownership.store(write.key(), old, next, write.atMs());
    }

    void release(Write write, Release release) {
        Header old = held(write, release.getEpoch());
        if (old == null) return;
        Entity entity = release.getEntity();
        EntityRecord next = entity == null
                ? Versions.untouched(Change.RELEASED, ledger.record(write.key()))
                : Versions.saved(
                        Change.RELEASED, old.epoch(), old.version() + 1, entity, write.atMs(), write.worker(), "");
        next.setReason(release.getReason());
        next.setUnloadedUnder(release.getUnloadedUnder());
        store(write, old, next);
    }

    private boolean deliver(Write write, HandOver handOver, long epoch) {
        if (!senders.isAlive(handOver.getTarget())) return false;
        Grant grant = new Grant(write.key(), epoch, handOver.getEntity());
        replies.tell(handOver.getTarget(), new Delivery(write.request().getSender(), handOver.getParcel(), grant));
        return true;
    }

    /** The stored header if the write is accepted. */
    @Nullable
    Header held(Write write, long epoch) {
        Header old = ledger.header(write.key());
        Verdict verdict = EpochRule.judge(
                old, write.request().getSender(), epoch, write.request().getSequence());
        return accepts(verdict, write, old, epoch) ? old : null;
    }

    private boolean accepts(Verdict verdict, Write write, @Nullable Header old, long epoch) {
        Refusal refusal = verdict.refusal();
        if (refusal != null) {
            String detail = "%s wrote at epoch %d, and %s".formatted(write.worker(), epoch, EpochRule.describe(old));
            replies.refuse(write.request(), write.key(), refusal, detail);
        }
        return verdict == Verdict.ACCEPTED;
    }

    private void store(Write write, @Nullable Header old, EntityRecord next) {
        next.setSequence(write.request().getSequence());
        ownership.store(write.key(), old, next, write.atMs());
    }
}
