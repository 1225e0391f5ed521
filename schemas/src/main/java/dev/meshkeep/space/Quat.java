package dev.meshkeep.space;

/** A rotation, as a unit quaternion. */
public record Quat(float x, float y, float z, float w) {
    public static final Quat IDENTITY = new Quat(0, 0, 0, 1);

    /** A turn about the vertical axis. */
    public static Quat yaw(double degrees) {
        double half = Math.toRadians(degrees) / 2;
        return new Quat(0, (float) Math.sin(half), 0, (float) Math.cos(half));
    }

    /** The rotation that applies {@code inner} first, then this one. */
    public Quat times(Quat inner) {
        return new Quat(
                w * inner.x + x * inner.w + y * inner.z - z * inner.y,
                w * inner.y - x * inner.z + y * inner.w + z * inner.x,
                w * inner.z + x * inner.y - y * inner.x + z * inner.w,
                w * inner.w - x * inner.x - y * inner.y - z * inner.z);
    }

    public Vec3 rotate(Vec3 vector) {
        Vec3 axis = new Vec3(x, y, z);
        Vec3 twice = axis.cross(vector).times(2);
        return vector.plus(twice.times(w)).plus(axis.cross(twice));
    }
}
