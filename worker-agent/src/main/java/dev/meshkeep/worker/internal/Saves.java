package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the saves of held entities, and remembers those that cannot be saved. */
final class Saves {
    private final Life life;
    private final Map<Tracked, Long> failingSinceNanos = new LinkedHashMap<>();

    /** How many entities have left with such changes, and the last of them. */
    long lostChanges;

    String lastLost = "";

    Saves(Life life) {
        this.life = life;
    }

    /** Creates or saves the record. */
    void write(Tracked entity, Entity content, String reason, @Nullable Transaction transaction) {
        write(entity, content, hasOnlyMoved(entity, content), reason, transaction, save -> save);
    }

    void writeWhole(Tracked entity, Entity content) {
        writeAs(entity, content, "", save -> save);
    }

    /** A whole save, inside the request that a function makes of it. */
    void writeAs(Tracked entity, Entity content, String reason, Function<Save, Object> request) {
        write(entity, content, false, reason, null, request);
    }

    private void write(
            Tracked entity,
            Entity content,
            boolean poseOnly,
            String reason,
            @Nullable Transaction transaction,
            Function<Save, Object> request) {
        Entity sent = poseOnly ? PoseRecords.blank(content.getMotion()) : content;
        Save save = new Save(entity.epoch, entity.lastSent == null, poseOnly, reason, transaction, sent);
        entity.lastSequence = life.outbox.add(
                entity.key,
                entity.partition,
                request.apply(save),
                sent.getState().remaining());
        if (entity.dirty) life.outbox.changedAt(entity.partition, entity.markedNanos);
        entity.sent(content);
        entity.lastSentNanos = life.nowNanos;
        entity.dirty = false;
        life.counters.saves++;
        if (!poseOnly) life.reporter.saved(entity.layout.state());
    }

    /** A save that the game asked for, so a failure is the call's. */
    void writeNow(Tracked entity, String reason) {
        write(entity, life.captures.capture(entity), reason, null);
        forget(entity);
    }

    /** A checkpoint. A failure is reported, and the other entities go on. */
    void writeIfChanged(Tracked entity) {
        Entity content = tryCapture(entity);
        if (content != null) {
            forget(entity);
            boolean poseOnly = hasOnlyMoved(entity, content);
            boolean same = poseOnly
                    && content.getMotion()
                            .equals(Objects.requireNonNull(entity.lastSent).getMotion());
            if (!same) write(entity, content, poseOnly, "", null, save -> save);
        }
        entity.dirty = false;
    }

    /** A checkpoint that takes the rest from the last one. That will not do if one has failed since. */
    void writeMotion(Tracked entity) {
        Entity last = entity.lastSent;
        Motion motion = Captures.motionIfUsable(entity);
        if (last == null
                || motion == null
                || !last.getLocation().equals(entity.location)
                || failingSinceNanos.containsKey(entity)) {
            writeIfChanged(entity);
        } else if (motion.equals(last.getMotion())) {
            entity.dirty = false;
        } else {
            Entity content = Entities.copy(last);
            content.setMotion(motion);
            write(entity, content, true, "", null, save -> save);
        }
    }

    private static boolean hasOnlyMoved(Tracked entity, Entity content) {
        return entity.lastSent != null
                && Objects.equals(entity.sentState, content.getState())
                && Entities.areEqualButForMotion(entity.lastSent, content);
    }

    /** For an entity that has to move or go even if it cannot be saved. Null if it was never stored. */
    @Nullable
    Entity captureOrLastGood(Tracked entity) {
        if (entity.spoilt) return entity.lastSent;
        Entity content = tryCapture(entity);
        if (content != null || entity.lastSent == null) return content;
        Entity lastGood = Entities.copy(entity.lastSent);
        lastGood.setLocation(entity.location);
        lastGood.setMotion(Captures.usableMotion(entity));
        return lastGood;
    }

    void forget(Tracked entity) {
        if (!failingSinceNanos.isEmpty()) failingSinceNanos.remove(entity);
    }

    /** An entity has left this worker, perhaps with changes that could not be saved. */
    void left(Tracked entity) {
        if (!failingSinceNanos.isEmpty() && failingSinceNanos.remove(entity) != null && entity.captureFailed)
            giveUp(entity);
    }

    void giveUp(Tracked entity) {
        lostChanges++;
        lastLost = entity.key;
    }

    Set<Tracked> failing() {
        return failingSinceNanos.keySet();
    }

    long oldestFailureAgeNanos() {
        return failingSinceNanos.isEmpty()
                ? 0
                : life.nowNanos - failingSinceNanos.values().iterator().next();
    }

    private @Nullable Entity tryCapture(Tracked entity) {
        try {
            Entity content = life.captures.capture(entity);
            entity.captureFailed = false;
            return content;
        } catch (IllegalArgumentException e) {
            entity.captureFailed = true;
            if (failingSinceNanos.putIfAbsent(entity, life.nowNanos) == null) life.announcer.saveFailed(entity, e);
            return null;
        }
    }
}
