package dev.meshkeep.ops.demo.game;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.EntityType;

/** Whatever stands somewhere. This base class is the game's own choice; Meshkeep asks for none. */
public abstract class Thing {
    /** Relative to its container or carrier. */
    Pose pose = Pose.ORIGIN;

    Vec3 velocity = Vec3.ZERO;

    Thing() {}

    public Vec3 position() {
        return pose.position();
    }

    /** What every type of this game saves: its pose, its velocity and its {@link Persist} fields. */
    static <T extends Thing> EntityType.Builder<T> saved(EntityType.Builder<T> type) {
        return type.pose(thing -> thing.pose, (thing, pose) -> thing.pose = pose)
                .velocity(thing -> thing.velocity, (thing, velocity) -> thing.velocity = velocity)
                .annotatedFields();
    }

    void head(double degrees, float speed) {
        pose = new Pose(position(), Quat.yaw(degrees));
        velocity = pose.rotation().rotate(new Vec3(0, 0, speed));
    }
}
