package dev.meshkeep.schemas.entity;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import java.util.Objects;

/** Copies entities, and turns their motion into poses and back. */
public final class Entities {
    /** The reason of the version in which cargo leaves a carrier that is being deleted. */
    public static final String SET_DOWN = "its carrier was deleted";

    private Entities() {}

    /** A copy whose fields can be set. It shares the location, motion and state, which nobody changes. */
    public static Entity copy(Entity e) {
        return new Entity(
                e.getTypeName(),
                e.getTypeId(),
                e.getSceneId(),
                e.getName(),
                e.getServerDriven(),
                e.getOwned(),
                e.getStowed(),
                e.getWreck(),
                e.getLocation(),
                e.getMotion(),
                e.getState());
    }

    public static boolean areEqualButForMotion(Entity a, Entity b) {
        return Objects.equals(a.getState(), b.getState()) && areEqualButForStateAndMotion(a, b);
    }

    public static boolean areEqualButForStateAndMotion(Entity a, Entity b) {
        return a.getLocation().equals(b.getLocation())
                && a.getName().equals(b.getName())
                && a.getTypeName().equals(b.getTypeName())
                && a.getTypeId() == b.getTypeId()
                && a.getSceneId() == b.getSceneId()
                && a.getServerDriven() == b.getServerDriven()
                && a.getOwned() == b.getOwned()
                && a.getStowed() == b.getStowed()
                && a.getWreck() == b.getWreck();
    }

    public static Motion motion(Pose pose, Vec3 velocity) {
        Vec3 p = pose.position();
        Quat q = pose.rotation();
        return new Motion(p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w(), velocity.x(), velocity.y(), velocity.z());
    }

    public static Pose pose(Motion m) {
        return new Pose(new Vec3(m.getX(), m.getY(), m.getZ()), new Quat(m.getQx(), m.getQy(), m.getQz(), m.getQw()));
    }

    public static Vec3 velocity(Motion m) {
        return new Vec3(m.getVx(), m.getVy(), m.getVz());
    }

    /** A rider's motion in the space that its carrier is in. */
    public static Motion setDown(Motion carrier, Motion rider) {
        Pose frame = pose(carrier);
        return motion(
                frame.times(pose(rider)),
                velocity(carrier).plus(frame.rotation().rotate(velocity(rider))));
    }
}
