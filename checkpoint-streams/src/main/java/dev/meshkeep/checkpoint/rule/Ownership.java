package dev.meshkeep.checkpoint.rule;

import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.ClaimKey;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edited;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Refusal;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.ReleaseWanted;
import dev.meshkeep.schemas.event.Reserved;
import dev.meshkeep.schemas.event.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * Stores accepted versions, and sees to it that a record never lies idle: one that loses its holder goes to whoever
 * waits for its key, or else is offered to the claimant of its place.
 */
final class Ownership {
    static final String PAUSED = "a rollback is under way there";

    private final Ledger ledger;
    private final Senders senders;
    private final Replies replies;
    private final Watchers watchers;
    private final PlaceClaims places;
    private final KeyQueues queues;
    private final Tombstones tombstones;
    private final Pauses pauses;
    private final Mailboxes mailboxes;

    Ownership(
            Ledger ledger,
            Senders senders,
            Replies replies,
            Watchers watchers,
            PlaceClaims places,
            KeyQueues queues,
            Tombstones tombstones,
            Mailboxes mailboxes) {
        this.mailboxes = mailboxes;
        this.ledger = ledger;
        this.senders = senders;
        this.replies = replies;
        this.watchers = watchers;
        this.places = places;
        this.queues = queues;
        this.tombstones = tombstones;
        this.pauses = new Pauses(ledger);
    }

    /** Stores a version. A new holder must have been told of its grant already, since it may be asked to release. */
    void store(String key, @Nullable Header old, EntityRecord record, long nowMs) {
        Header header = Header.of(record);
        ledger.put(key, record, header);
        watchers.stored(key, old, header, record.getEntity());
        if (header.deleted()) tombstones.expireSome(nowMs);
        if (header.deleted()) {
            mailboxes.afterDelete(key, nowMs);
        } else if (old == null || old.holder() != header.holder() || old.epoch() != header.epoch()) {
            mailboxes.changedHands(key);
        }
        if (header.holder() == 0) {
            if (!serveNext(key, nowMs)) places.announce(header);
        } else if (old == null || old.holder() != header.holder()) {
            places.watch(header);
            if (queues.withdraw(key, header.holder())) contest(key, header, 0);
        } else if (!old.place().equals(header.place()) || old.restorable() != header.restorable()) {
            places.watch(header);
        }
    }

    /** Stores a version that changes only the motion. */
    void storePose(String key, Header old, EntityRecord pose) {
        Header header = old.movedBy(pose);
        watchers.moved(key, header, pose.getEntity().getMotion());
        ledger.putPose(key, pose, header);
    }

    void claimKey(String key, long sender, long sequence, ClaimKey claim, long nowMs) {
        Header header = ledger.header(key);
        if (header != null && header.holder() == sender) {
            // Its grant is on the way, or it has the entity and doubts that those who wait still want it.
            contest(key, header, sequence);
            return;
        }
        boolean isHeld = header != null && senders.isAlive(header.holder());
        if (claim.getContestedEpoch() == 0) {
            queues.withdraw(key, sender);
            Waiter waiter = new Waiter(sender, sequence, null, null, claim.getExistingOnly());
            await(key, header, waiter, nowMs);
        } else if (header != null
                && isHeld
                && claim.getContestedEpoch() == header.epoch()
                && queues.isWaiting(key, sender)) {
            askToRelease(key, header, sender, claim.getChallenge());
        }
    }

    void withdraw(String key, long sender, long nowMs) {
        if (queues.withdraw(key, sender) && !isTaken(key, ledger.header(key))) serveNext(key, nowMs);
    }

    void afterFence(long incarnation, long nowMs) {
        queues.keys().forEach(key -> withdraw(key, incarnation, nowMs));
    }

    void edit(String key, Waiter request, boolean wantsAnswer, long nowMs) {
        long sender = request.getSender();
        long sequence = request.getSequence();
        Edit edit = request.getEdit();
        Header header = ledger.header(key);
        Refusal refusal = judgeWhatWasSeen(key, header, request);
        if (refusal == null) refusal = EpochRule.judgeEpochOf(edit, header).refusal();
        if (refusal != null) {
            replies.answer(sender, sequence, new Refused(key, refusal, EpochRule.describe(header)));
        } else if (pauses.has(key)) {
            refuseAsHeld(key, header, request, PAUSED);
        } else if (!isTaken(key, header)) {
            applyEdit(key, header, request, wantsAnswer || edit.getForce(), nowMs);
        } else if (edit.getForce() && !queues.hasEdit(key)) {
            await(key, header, request, nowMs);
        } else {
            refuseAsHeld(
                    key, header, request, edit.getForce() ? "another forced edit waits for it" : "a worker holds it");
        }
    }

    /** Asks the holder of a paused key to release it, and says whether anyone may still write it. */
    boolean askToStop(String key) {
        Header header = ledger.header(key);
        if (!isTaken(key, header)) return false;
        if (header != null && !header.deleted()) askToRelease(key, header, 0, Long.MAX_VALUE);
        return true;
    }

    /** Writes a paused key. */
    void overwrite(String key, Edit edit, long nowMs) {
        Header old = ledger.header(key);
        EntityRecord next = edited(key, old, edit, nowMs);
        if (next != null) store(key, old, next, nowMs);
    }

    /** A key is no longer paused. */
    void offerIfFree(String key, long nowMs) {
        Header header = ledger.header(key);
        if (!isTaken(key, header) && !serveNext(key, nowMs) && header != null) places.announce(header);
    }

    private void refuseAsHeld(String key, @Nullable Header header, Waiter request, String why) {
        replies.answer(
                request.getSender(),
                request.getSequence(),
                new Refused(key, Refusal.HELD, why + "; " + EpochRule.describe(header)));
    }

    private @Nullable Refusal judgeWhatWasSeen(String key, @Nullable Header header, Waiter request) {
        Refusal refusal = EpochRule.judgeVersionOf(
                        request.getEdit(), header, () -> ledger.record(key).getChange())
                .refusal();
        return refusal != null ? refusal : judgeAmendment(key, header, request);
    }

    private void await(String key, @Nullable Header header, Waiter waiter, long nowMs) {
        queues.add(key, waiter);
        if (!isTaken(key, header)) {
            serveNext(key, nowMs);
        } else if (header != null && !header.deleted()) {
            contest(key, header, waiter, 0);
        }
    }

    private void contest(String key, Header header, long challenge) {
        queues.waiters(key).forEach(waiter -> contest(key, header, waiter, challenge));
    }

    /** An edit is never given up. A claim may have been, or may be from a build that cannot read the record. */
    private void contest(String key, Header header, Waiter waiter, long challenge) {
        if (waiter.getEdit() == null) {
            replies.tell(waiter.getSender(), new Contested(Versions.grantOf(key, ledger.record(key)), challenge));
        } else {
            askToRelease(key, header, 0, Long.MAX_VALUE);
        }
    }

    private boolean isTaken(String key, @Nullable Header header) {
        if (header == null || header.deleted()) return queues.isReserved(key);
        return senders.isAlive(header.holder());
    }

    private void askToRelease(String key, Header header, long claimant, long challenge) {
        replies.tell(header.holder(), new ReleaseWanted(key, header.epoch(), claimant, challenge));
    }

    /** Says whether the key is spoken for. */
    private boolean serveNext(String key, long nowMs) {
        if (pauses.has(key)) return true;
        Waiter next = queues.takeFirst(key);
        if (next == null) return false;
        Header header = ledger.header(key);
        if (next.getEdit() != null) {
            // The holder's last save has come in between.
            Refusal refusal = judgeWhatWasSeen(key, header, next);
            if (refusal != null) {
                replies.answer(
                        next.getSender(), next.getSequence(), new Refused(key, refusal, EpochRule.describe(header)));
                return serveNext(key, nowMs);
            }
            applyEdit(key, header, next, true, nowMs);
        } else if ((header == null || header.deleted()) && next.getExistingOnly()) {
            // The key may be a generated one whose create is on its way, which a reservation would have refused.
            replies.answer(next.getSender(), next.getSequence(), new Reserved(key, 0L));
            return serveNext(key, nowMs);
        } else if (header == null || header.deleted()) {
            long epoch = tombstones.nextEpoch(header);
            queues.reserve(key, next.getSender(), epoch);
            replies.answer(next.getSender(), next.getSequence(), new Reserved(key, epoch));
        } else {
            EntityRecord granted = Versions.granted(ledger.record(key), next.getSender());
            replies.answer(next.getSender(), next.getSequence(), Versions.grantOf(key, granted));
            store(key, header, granted, nowMs);
        }
        return true;
    }

    /** The entries of two states cannot be mixed without their schemas, so a state is changed whole or not at all. */
    private @Nullable Refusal judgeAmendment(String key, @Nullable Header header, Waiter request) {
        Entity base = request.getBase();
        if (base == null) return null;
        if (header == null || header.deleted()) return Refusal.NO_RECORD;
        Entity stored = ledger.record(key).getEntity();
        boolean fits = Patches.recordIsAsSeen(base, request.getEdit().getEntity(), stored)
                && (!changesState(request) || base.getState().equals(stored.getState()));
        return fits ? null : Refusal.VERSION_CONFLICT;
    }

    private static boolean changesState(Waiter amendment) {
        return !amendment
                .getBase()
                .getState()
                .equals(amendment.getEdit().getEntity().getState());
    }

    private void applyEdit(String key, @Nullable Header old, Waiter request, boolean answers, long nowMs) {
        Edit edit = request.getEdit();

        EntityRecord next = edited(key, old, edit, nowMs);
        if (next != null && request.getBase() != null) {
            Entity merged = Patches.mergeRecord(
                    request.getBase(), edit.getEntity(), ledger.record(key).getEntity());
            if (changesState(request)) merged.setState(edit.getEntity().getState());
            next.setEntity(merged);
        }
        if (answers) {
            Edited done = next == null ? new Edited(key, 0L, 0L) : new Edited(key, next.getEpoch(), next.getVersion());
            replies.answer(request.getSender(), request.getSequence(), done);
        }
        if (next == null) {
            serveNext(key, nowMs);
        } else {
            store(key, old, next, nowMs);
        }
        Header left = edit.getErase() ? ledger.header(key) : null;
        if (left != null && left.deleted()) tombstones.erase(key, left, nowMs);
    }

    /** The version that an edit makes, or null if it deletes what is not there. */
    private @Nullable EntityRecord edited(String key, @Nullable Header old, Edit edit, long nowMs) {
        Header live = old == null || old.deleted() ? null : old;
        Entity entity = edit.getEntity();
        if (entity == null) {
            return live == null
                    ? null
                    : Versions.deletedByTool(ledger.record(key), nowMs, edit.getSavedBy(), edit.getReason());
        }
        // A tool keeps the epoch, since a game that speaks HTTP goes on saving at it. Each grant raises it anyway.
        long present =
                live != null ? live.epoch() : old != null ? tombstones.nextEpoch(old) - 1 : tombstones.nextEpoch(null);
        // Only a save over HTTP starts a deleted key afresh. A forced edit may have waited through handovers, and
        // fallen behind.
        boolean afresh = live == null && edit.getEpoch() != EpochRule.ANY && (edit.getVersion() == 0 || old == null);
        long epoch = afresh ? edit.getEpoch() : Math.max(edit.getEpoch(), present);
        long version = edit.getVersion() > 0 ? edit.getVersion() : afresh || old == null ? 1 : old.version() + 1;
        long atMs = edit.getSavedAt() > 0 ? edit.getSavedAt() : nowMs;
        EntityRecord next =
                Versions.saved(Change.EDITED, epoch, version, entity, atMs, edit.getSavedBy(), edit.getReason());
        if (old != null && !afresh && old.epoch() == epoch) next.setSequence(old.sequence());
        return next;
    }
}
