package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.space.Pose;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.LastSave;
import dev.meshkeep.worker.type.Timing;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** When the entities of one type are next looked at. */
final class Schedule {
    final Sweep poses;
    final Sweep checks;
    private final long saveNanos;
    private final double metresSquared;
    private final double halfAngleCosine;

    /** Marked long enough after their last save. */
    private final Queue<HeldEntity> due = new ArrayDeque<>();

    /** Marked sooner, so each waits one interval from its mark. That keeps the queue in the order of its deadlines. */
    private final Queue<HeldEntity> cooling = new ArrayDeque<>();

    Schedule(Timing timing) {
        poses = new Sweep(timing.poseNanos());
        checks = new Sweep(timing.checkNanos());
        saveNanos = timing.saveNanos();
        metresSquared = timing.metres() * timing.metres();
        halfAngleCosine = Math.cos(Math.toRadians(timing.degrees()) / 2);
    }

    void enqueue(HeldEntity entity) {
        (entity.nanosFromSaveToMark() >= saveNanos ? due : cooling).add(entity);
    }

    /** The entity with the oldest mark, due or not. */
    @Nullable
    HeldEntity oldest() {
        HeldEntity first = due.peek();
        HeldEntity second = cooling.peek();
        return first == null || (second != null && second.markNumber() < first.markNumber()) ? second : first;
    }

    /** The next entity to save, if one is due. Marks up to the given number are due at once. */
    @Nullable
    HeldEntity takeDue(long nowNanos, long urgentThrough) {
        HeldEntity cooled = cooling.peek();
        HeldEntity first = due.peek();
        boolean takesCooled = cooled != null
                && (nowNanos - cooled.markedNanos() >= saveNanos || cooled.markNumber() <= urgentThrough)
                && (first == null || cooled.markNumber() < first.markNumber());
        return takesCooled ? cooling.poll() : due.poll();
    }

    boolean hasMoved(Pose pose, LastSave saved) {
        return saved.isFarFrom(pose, metresSquared, halfAngleCosine);
    }
}
