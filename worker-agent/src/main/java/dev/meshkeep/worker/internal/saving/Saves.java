package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.ReportTrigger;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.LastSave;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the saves of held entities, and remembers those that cannot be saved. */
public final class Saves {
    private final FrameClock clock;
    private final ReportTrigger reportTrigger;
    private final Outbox outbox;
    private final Builds builds;
    private final Captures captures;
    private final Announcer announcer;
    private final Counters counters;
    private final Map<HeldEntity, Long> failingSinceNanos = new LinkedHashMap<>();

    /** Those of them that could be captured since, though not for a checkpoint. */
    private final Set<HeldEntity> recovered = new HashSet<>();

    /** Those whose objects are in no state to be saved. */
    private final Set<HeldEntity> spoilt = new HashSet<>();

    private final Set<Long> schemasUsed = new LinkedHashSet<>();
    private @Nullable StateSchema lastUsed;

    /** How many entities have left with such changes, and the last of them. */
    private long lostChanges;

    private String lastLost = "";

    public Saves(
            FrameClock clock,
            ReportTrigger reportTrigger,
            Outbox outbox,
            Builds builds,
            Captures captures,
            Announcer announcer,
            Counters counters) {
        this.clock = clock;
        this.reportTrigger = reportTrigger;
        this.outbox = outbox;
        this.builds = builds;
        this.captures = captures;
        this.announcer = announcer;
        this.counters = counters;
    }

    /** Creates or saves the record. */
    public void write(HeldEntity entity, Entity content, String reason, @Nullable Transaction transaction) {
        write(entity, content, !outbox.isAtomic() && hasOnlyMoved(entity, content), reason, transaction, save -> save);
    }

    public void writeWhole(HeldEntity entity, Entity content) {
        writeAs(entity, content, "", save -> save);
    }

    /** A whole save that consumes messages. */
    public void writeHandled(
            HeldEntity entity,
            Entity content,
            String reason,
            @Nullable Transaction transaction,
            List<HandlerOutcome> outcomes) {
        write(entity, content, false, reason, transaction, save -> new Handled(entity.epoch, outcomes, save, null));
    }

    /** A whole save, inside the request that a function makes of it. */
    public void writeAs(HeldEntity entity, Entity content, String reason, Function<Save, Object> request) {
        write(entity, content, false, reason, null, request);
    }

    private void write(
            HeldEntity entity,
            Entity content,
            boolean poseOnly,
            String reason,
            @Nullable Transaction transaction,
            Function<Save, Object> request) {
        Entity sent = poseOnly ? PoseRecords.blank(content.getMotion()) : content;
        Save save = new Save(entity.epoch, entity.lastSave() == null, poseOnly, reason, transaction, sent);
        long sequence = outbox.add(
                entity.key,
                entity.partition,
                request.apply(save),
                sent.getState().remaining());
        if (entity.isDirty()) outbox.changedAt(entity.partition, entity.markedNanos());
        entity.sent(content, poseOnly, sequence, clock.nowNanos());
        counters.count(Counters.Event.SAVED);
        if (!poseOnly) noteUse(builds.formOf(entity.definition.state()));
    }

    @SuppressWarnings("ReferenceEquality") // It only spares the look-up.
    void noteUse(StateSchema schema) {
        if (schema != lastUsed && schemasUsed.add(schema.fingerprint())) reportTrigger.reportSoon();
        lastUsed = schema;
    }

    /** The fingerprints of the schemas in which anything has been saved. */
    public List<Long> schemasUsed() {
        return List.copyOf(schemasUsed);
    }

    /** Saves what an entity was before its object was spoilt. It is never captured again, and must leave. */
    public void writeLast(HeldEntity entity, Entity content) {
        if (entity.isStored()) write(entity, content, "", null);
        spoilt.add(entity);
    }

    long lostChanges() {
        return lostChanges;
    }

    String lastLost() {
        return lastLost;
    }

    /** A save that the game asked for, so a failure is the call's. */
    public void writeNow(HeldEntity entity, String reason) {
        write(entity, captures.capture(entity), reason, null);
        forget(entity);
    }

    /** A checkpoint. A failure is reported, and the other entities go on. */
    void writeIfChanged(HeldEntity entity) {
        Entity content = tryCapture(entity);
        if (content != null) {
            forget(entity);
            boolean poseOnly = hasOnlyMoved(entity, content);
            boolean same = poseOnly && Objects.requireNonNull(entity.lastSave()).hasMotion(content.getMotion());
            if (!same) write(entity, content, poseOnly, "", null, save -> save);
        }
        entity.markClean();
    }

    /** A checkpoint that takes the rest from the last one. That will not do if one has failed since. */
    void writeMotion(HeldEntity entity) {
        LastSave last = entity.lastSave();
        Motion motion = Captures.motionIfUsable(entity);
        if (last == null || motion == null || !last.isAt(entity.location()) || failingSinceNanos.containsKey(entity)) {
            writeIfChanged(entity);
        } else if (last.hasMotion(motion)) {
            entity.markClean();
        } else {
            write(entity, PoseRecords.blank(motion), true, "", null, save -> save);
        }
    }

    private static boolean hasOnlyMoved(HeldEntity entity, Entity content) {
        LastSave last = entity.lastSave();
        return last != null && last.differsOnlyInMotion(content);
    }

    /** For an entity that has to move or go even if it cannot be saved. Null if it was never stored. */
    public @Nullable Entity captureOrLastGood(HeldEntity entity) {
        if (spoilt.contains(entity)) return entity.lastSent();
        Entity content = tryCapture(entity);
        if (content != null) return content;
        Entity lastGood = entity.lastSent();
        if (lastGood == null) return null;
        lastGood.setLocation(entity.location());
        lastGood.setMotion(Captures.usableMotion(entity));
        return lastGood;
    }

    public void forget(HeldEntity entity) {
        if (!failingSinceNanos.isEmpty() && failingSinceNanos.remove(entity) != null) recovered.remove(entity);
    }

    /** An entity has left this worker, perhaps with changes that could not be saved. */
    public void left(HeldEntity entity) {
        spoilt.remove(entity);
        if (failingSinceNanos.remove(entity) != null && !recovered.remove(entity)) giveUp(entity);
    }

    public void giveUp(HeldEntity entity) {
        lostChanges++;
        lastLost = entity.key;
    }

    public Set<HeldEntity> failing() {
        return failingSinceNanos.keySet();
    }

    long oldestFailureAgeNanos() {
        return failingSinceNanos.isEmpty()
                ? 0
                : clock.nowNanos() - failingSinceNanos.values().iterator().next();
    }

    private @Nullable Entity tryCapture(HeldEntity entity) {
        try {
            Entity content = captures.capture(entity);
            if (!failingSinceNanos.isEmpty() && failingSinceNanos.containsKey(entity)) recovered.add(entity);
            return content;
        } catch (IllegalArgumentException e) {
            recovered.remove(entity);
            if (failingSinceNanos.putIfAbsent(entity, clock.nowNanos()) == null) announcer.saveFailed(entity.object, e);
            return null;
        }
    }
}
