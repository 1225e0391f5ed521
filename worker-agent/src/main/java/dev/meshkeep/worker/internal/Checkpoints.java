package dev.meshkeep.worker.internal;

import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.MeshException.Kind;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.layout.Accessor;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which entities to save in each poll. Nothing is captured while the backlog is long: an entity then just stays
 * dirty, which is what coalesces its saves and bounds the memory.
 */
final class Checkpoints {
    private record Flush(long throughMark, long startNanos, long lostBefore, Promise<Saved> promise) {}

    private final Life life;
    private final Map<String, Schedule> schedules = new LinkedHashMap<>();
    private final Queue<Flush> flushes = new ArrayDeque<>();
    private long marks;
    private long urgentThrough;
    private long lastRunNanos;

    Checkpoints(Life life) {
        this.life = life;
        this.lastRunNanos = life.nowNanos;
    }

    void add(Tracked entity) {
        Schedule schedule = scheduleOf(entity);
        schedule.checks.add(entity);
        if (entity.layout.pose() != null) schedule.poses.add(entity);
    }

    void mark(Tracked entity) {
        mark(entity, false);
    }

    void mark(Tracked entity, boolean poseOnly) {
        if (!entity.isStored()) return;
        entity.onlyPoseIsDirty = poseOnly && (!entity.dirty || entity.onlyPoseIsDirty);
        entity.dirty = true;
        if (entity.markNumber == 0) {
            entity.markNumber = ++marks;
            entity.markedNanos = life.nowNanos;
            scheduleOf(entity).enqueue(entity);
        }
    }

    Promise<Saved> flush() {
        Promise<Saved> promise = life.promise("the flush");
        List.copyOf(life.saves.failing()).forEach(this::mark);
        urgentThrough = marks;
        flushes.add(new Flush(marks, life.network.nanoTime(), life.saves.lostChanges, promise));
        return promise;
    }

    void run(Budget budget) {
        long elapsedNanos = life.nowNanos - lastRunNanos;
        lastRunNanos = life.nowNanos;
        BooleanSupplier mayGoOn = () -> life.hasRoomForCheckpoints() && budget.allowsStep();
        for (Schedule schedule : schedules.values()) {
            budget.forNextStage();
            for (Tracked entity;
                    mayGoOn.getAsBoolean() && (entity = schedule.takeDue(life.nowNanos, urgentThrough)) != null; ) {
                entity.markNumber = 0;
                if (entity.dirty && !entity.gone) save(entity, entity.onlyPoseIsDirty);
            }
        }
        finishFlushes();
        for (Schedule schedule : schedules.values()) {
            schedule.poses.advance(elapsedNanos);
            schedule.checks.advance(elapsedNanos);
            budget.forNextStage();
            schedule.checks.run(mayGoOn, entity -> {
                save(entity);
                if (entity.layout.isCarrier()) life.departures.reconsiderIfUnbound(entity);
            });
            budget.forNextStage();
            schedule.poses.run(mayGoOn, entity -> {
                if (hasMoved(schedule, entity)) save(entity);
            });
        }
    }

    /** Saves every change, whatever the backlog, for a shutdown. */
    void saveEverything() {
        life.roster.all().stream().filter(Tracked::isStored).forEach(this::save);
        while (!flushes.isEmpty()) confirm(flushes.remove());
    }

    long oldestMarkAgeNanos() {
        Tracked oldest = oldestMarked();
        return oldest == null ? 0 : life.nowNanos - oldest.markedNanos;
    }

    private void save(Tracked entity) {
        save(entity, false);
    }

    private void save(Tracked entity, boolean poseOnly) {
        if (poseOnly) {
            life.saves.writeMotion(entity);
        } else {
            life.saves.writeIfChanged(entity);
        }
        life.outbox.sendIfLarge();
    }

    private static boolean hasMoved(Schedule schedule, Tracked entity) {
        Accessor<Pose> pose = entity.layout.pose();
        if (pose == null || entity.lastSent == null) return false;
        try {
            return schedule.hasMoved(pose.get(entity.object), entity);
        } catch (Throwable e) {
            return true; // The save meets the same failure, and reports it.
        }
    }

    private void finishFlushes() {
        if (flushes.isEmpty()) return;
        Tracked oldest = oldestMarked();
        while (!flushes.isEmpty()
                && (oldest == null || oldest.markNumber > flushes.element().throughMark())) {
            confirm(flushes.remove());
        }
    }

    private void confirm(Flush flush) {
        Stream<String> lost =
                life.saves.lostChanges > flush.lostBefore() ? Stream.of(life.saves.lastLost) : Stream.empty();
        List<String> failing = Stream.concat(lost, life.saves.failing().stream().map(entity -> entity.key))
                .limit(10)
                .toList();
        life.outbox.afterEverything(() -> {
            if (failing.isEmpty()) {
                flush.promise().succeed(life.savedSince(flush.startNanos()));
            } else {
                flush.promise().fail(Kind.FAILED, "saved all but what cannot be saved: " + failing, null);
            }
        });
    }

    private @Nullable Tracked oldestMarked() {
        return schedules.values().stream()
                .map(Schedule::oldest)
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(entity -> entity.markNumber))
                .orElse(null);
    }

    private Schedule scheduleOf(Tracked entity) {
        Schedule schedule = schedules.get(entity.layout.name());
        if (schedule == null) {
            schedule = new Schedule(entity.layout.timing().orElse(life.settings.timing()));
            schedules.put(entity.layout.name(), schedule);
        }
        return schedule;
    }
}
