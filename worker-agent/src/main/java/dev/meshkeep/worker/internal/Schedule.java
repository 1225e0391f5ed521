package dev.meshkeep.worker.internal;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.layout.Timing;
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
    private final Queue<Tracked> due = new ArrayDeque<>();

    /** Marked sooner, so each waits one interval from its mark. That keeps the queue in the order of its deadlines. */
    private final Queue<Tracked> cooling = new ArrayDeque<>();

    Schedule(Timing timing) {
        poses = new Sweep(timing.poseNanos());
        checks = new Sweep(timing.checkNanos());
        saveNanos = timing.saveNanos();
        metresSquared = timing.metres() * timing.metres();
        halfAngleCosine = Math.cos(Math.toRadians(timing.degrees()) / 2);
    }

    void enqueue(Tracked entity) {
        (entity.markedNanos - entity.lastSentNanos >= saveNanos ? due : cooling).add(entity);
    }

    /** The entity with the oldest mark, due or not. */
    @Nullable
    Tracked oldest() {
        Tracked first = due.peek();
        Tracked second = cooling.peek();
        return first == null || (second != null && second.markNumber < first.markNumber) ? second : first;
    }

    /** The next entity to save, if one is due. Marks up to the given number are due at once. */
    @Nullable
    Tracked takeDue(long nowNanos, long urgentThrough) {
        Tracked cooled = cooling.peek();
        Tracked first = due.peek();
        boolean takesCooled = cooled != null
                && (nowNanos - cooled.markedNanos >= saveNanos || cooled.markNumber <= urgentThrough)
                && (first == null || cooled.markNumber < first.markNumber);
        return takesCooled ? cooling.poll() : due.poll();
    }

    boolean hasMoved(Pose pose, Tracked saved) {
        Vec3 p = pose.position();
        Quat q = pose.rotation();
        double dx = p.x() - saved.sentX;
        double dy = p.y() - saved.sentY;
        double dz = p.z() - saved.sentZ;
        double dot = q.x() * saved.sentQx + q.y() * saved.sentQy + q.z() * saved.sentQz + q.w() * saved.sentQw;
        double lengths = Math.sqrt(
                squared(q.x(), q.y(), q.z(), q.w()) * squared(saved.sentQx, saved.sentQy, saved.sentQz, saved.sentQw));
        // Negated, so that a NaN counts as a move and is reported.
        return !(dx * dx + dy * dy + dz * dz <= metresSquared && Math.abs(dot) >= halfAngleCosine * lengths);
    }

    private static double squared(double x, double y, double z, double w) {
        return x * x + y * y + z * z + w * w;
    }
}
