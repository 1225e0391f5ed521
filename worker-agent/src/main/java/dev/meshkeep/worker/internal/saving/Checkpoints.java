package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.internal.game.Budget;
import dev.meshkeep.worker.internal.game.FrameClock;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.LastSave;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.type.Accessor;
import dev.meshkeep.worker.type.Timing;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which entities to save in each poll. Nothing is captured while the backlog is long: an entity then just stays
 * dirty, which is what coalesces its saves and bounds the memory.
 */
public final class Checkpoints {
    private record Flush(long throughMark, long startNanos, long lostBefore, Promise<Saved> promise) {}

    private final FrameClock clock;
    private final Roster roster;
    private final Outbox outbox;
    private final Promises promises;
    private final Backlog backlog;
    private final Saves saves;
    private final Timing timing;
    private final Map<String, Schedule> schedules = new LinkedHashMap<>();
    private final Queue<Flush> flushes = new ArrayDeque<>();
    private long marks;
    private long urgentThrough;
    private long lastRunNanos;

    public Checkpoints(
            FrameClock clock,
            Roster roster,
            Outbox outbox,
            Promises promises,
            Backlog backlog,
            Saves saves,
            Timing timing) {
        this.clock = clock;
        this.roster = roster;
        this.outbox = outbox;
        this.promises = promises;
        this.backlog = backlog;
        this.saves = saves;
        this.timing = timing;
        this.lastRunNanos = clock.nowNanos();
    }

    public void add(HeldEntity entity) {
        Schedule schedule = scheduleOf(entity);
        schedule.checks.add(entity);
        if (entity.definition.pose() != null) schedule.poses.add(entity);
    }

    public void mark(HeldEntity entity) {
        mark(entity, false);
    }

    public void mark(HeldEntity entity, boolean poseOnly) {
        if (!entity.isStored()) return;
        entity.markDirty(poseOnly);
        if (entity.markNumber() == 0) {
            entity.queued(++marks, clock.nowNanos());
            scheduleOf(entity).enqueue(entity);
        }
    }

    public Promise<Saved> flush() {
        Promise<Saved> promise = promises.open("the flush");
        List.copyOf(saves.failing()).forEach(this::mark);
        urgentThrough = marks;
        flushes.add(new Flush(marks, clock.exactNanos(), saves.lostChanges(), promise));
        return promise;
    }

    /** Saves what is due, and shows each carrier to the caller once in a while. */
    public void run(Budget budget, Consumer<HeldEntity> onCarrier) {
        long elapsedNanos = clock.nowNanos() - lastRunNanos;
        lastRunNanos = clock.nowNanos();
        BooleanSupplier mayGoOn = () -> backlog.hasRoomForCheckpoints() && budget.allowsStep();
        for (Schedule schedule : schedules.values()) {
            budget.forNextStage();
            for (HeldEntity entity;
                    mayGoOn.getAsBoolean() && (entity = schedule.takeDue(clock.nowNanos(), urgentThrough)) != null; ) {
                entity.dequeued();
                if (entity.isDirty() && !entity.isGone()) save(entity, entity.isOnlyPoseDirty());
            }
        }
        finishFlushes();
        for (Schedule schedule : schedules.values()) {
            schedule.poses.advance(elapsedNanos);
            schedule.checks.advance(elapsedNanos);
            budget.forNextStage();
            schedule.checks.run(mayGoOn, entity -> {
                save(entity);
                if (entity.definition.isCarrier()) onCarrier.accept(entity);
            });
            budget.forNextStage();
            schedule.poses.run(mayGoOn, entity -> {
                if (hasMoved(schedule, entity)) save(entity);
            });
        }
    }

    /** Saves every change, whatever the backlog, for a shutdown. */
    public void saveEverything() {
        roster.all().stream().filter(HeldEntity::isStored).forEach(this::save);
        while (!flushes.isEmpty()) confirm(flushes.remove());
    }

    /** The age of the oldest known change that a crash now could lose. */
    public long oldestUnsavedNanos() {
        HeldEntity oldest = oldestMarked();
        long unsent =
                Math.max(oldest == null ? 0 : clock.nowNanos() - oldest.markedNanos(), saves.oldestFailureAgeNanos());
        return Math.max(unsent, outbox.oldestChangeAgeNanos(clock.nowNanos()));
    }

    private void save(HeldEntity entity) {
        save(entity, false);
    }

    private void save(HeldEntity entity, boolean poseOnly) {
        if (poseOnly) {
            saves.writeMotion(entity);
        } else {
            saves.writeIfChanged(entity);
        }
        outbox.sendIfLarge();
    }

    private static boolean hasMoved(Schedule schedule, HeldEntity entity) {
        Accessor<Pose> pose = entity.definition.pose();
        LastSave last = entity.lastSave();
        if (pose == null || last == null) return false;
        try {
            return schedule.hasMoved(pose.get(entity.object), last);
        } catch (Throwable e) {
            return true; // The save meets the same failure, and reports it.
        }
    }

    private void finishFlushes() {
        if (flushes.isEmpty()) return;
        HeldEntity oldest = oldestMarked();
        while (!flushes.isEmpty()
                && (oldest == null || oldest.markNumber() > flushes.element().throughMark())) {
            confirm(flushes.remove());
        }
    }

    private void confirm(Flush flush) {
        Stream<String> lost = saves.lostChanges() > flush.lostBefore() ? Stream.of(saves.lastLost()) : Stream.empty();
        List<String> failing = Stream.concat(lost, saves.failing().stream().map(entity -> entity.key))
                .limit(10)
                .toList();
        outbox.afterEverything(() -> {
            if (failing.isEmpty()) {
                flush.promise().succeed(promises.savedSince(flush.startNanos()));
            } else {
                flush.promise().fail(Kind.FAILED, "saved all but what cannot be saved: " + failing, null);
            }
        });
    }

    private @Nullable HeldEntity oldestMarked() {
        return schedules.values().stream()
                .map(Schedule::oldest)
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(entity -> entity.markNumber()))
                .orElse(null);
    }

    private Schedule scheduleOf(HeldEntity entity) {
        Schedule schedule = schedules.get(entity.definition.name());
        if (schedule == null) {
            schedule = new Schedule(entity.definition.timing().orElse(timing));
            schedules.put(entity.definition.name(), schedule);
        }
        return schedule;
    }
}
