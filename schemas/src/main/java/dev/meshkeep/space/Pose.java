package dev.meshkeep.space;

/** A position and rotation in the space of a container or carrier. */
public record Pose(Vec3 position, Quat rotation) {
    public static final Pose ORIGIN = new Pose(Vec3.ZERO, Quat.IDENTITY);

    public static Pose at(float x, float y, float z) {
        return new Pose(new Vec3(x, y, z), Quat.IDENTITY);
    }

    public Pose withPosition(Vec3 moved) {
        return new Pose(moved, rotation);
    }

    /** Where something stands in this pose's space, given its pose relative to this one. */
    public Pose times(Pose relative) {
        return new Pose(position.plus(rotation.rotate(relative.position)), rotation.times(relative.rotation));
    }
}
