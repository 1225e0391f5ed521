package dev.meshkeep.worker.type;

import java.time.Duration;

/** When entities are saved. In a type's timing, a negative interval leaves the choice to the worker. */
public record Timing(long saveNanos, long poseNanos, long checkNanos, double metres, double degrees) {
    public static final Timing UNSET = new Timing(-1, -1, -1, 0.25, 5);

    /** At 60 polls a second, an interval of 60 ms has a dirty entity stored within 100 ms. */
    public static final Timing DEFAULT = UNSET.withSaveEvery(Duration.ofMillis(60))
            .withPoseEvery(Duration.ofMillis(500))
            .withCheckEvery(Duration.ofSeconds(5));

    public Timing withSaveEvery(Duration interval) {
        long nanos = interval.isZero() ? 0 : positive("save interval", interval).toNanos();
        return new Timing(nanos, poseNanos, checkNanos, metres, degrees);
    }

    public Timing withPoseEvery(Duration interval) {
        return new Timing(saveNanos, positive("pose interval", interval).toNanos(), checkNanos, metres, degrees);
    }

    public Timing withCheckEvery(Duration interval) {
        return new Timing(
                saveNanos, poseNanos, positive("check interval", interval).toNanos(), metres, degrees);
    }

    public Timing withThreshold(double newMetres, double newDegrees) {
        if (!(newMetres >= 0 && newDegrees >= 0 && newDegrees <= 180)) {
            throw new IllegalArgumentException(
                    "the pose threshold needs 0 m or more and 0 to 180 degrees, not %s and %s"
                            .formatted(newMetres, newDegrees));
        }
        return new Timing(saveNanos, poseNanos, checkNanos, newMetres, newDegrees);
    }

    public Timing orElse(Timing defaults) {
        return new Timing(
                saveNanos < 0 ? defaults.saveNanos : saveNanos,
                poseNanos < 0 ? defaults.poseNanos : poseNanos,
                checkNanos < 0 ? defaults.checkNanos : checkNanos,
                metres,
                degrees);
    }

    public static Duration positive(String what, Duration time) {
        if (time.isNegative() || time.isZero() || time.toDays() > 365) {
            throw new IllegalArgumentException(
                    "the %s must be above 0 and at most a year, not %s".formatted(what, time));
        }
        return time;
    }
}
