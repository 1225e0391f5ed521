package dev.meshkeep.worker.internal.roster;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Quat;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.StateBlob;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What the store has of an entity, or is about to get. A save overwrites it in place: were each a new object that lives until the next,
 * the game's collector would copy every busy entity in each of its pauses.
 */
public final class LastSave {
    /** A larger state is never overwritten, so that captures and requests can share it. */
    private static final int MAX_OVERWRITTEN_BYTES = 8 << 10;

    private final Motion motion = new Motion();
    private Entity kept;

    LastSave(Entity content) {
        kept = own(content);
        move(content.getMotion());
    }

    /** A copy that later saves leave alone. */
    Entity content() {
        Entity content = Entities.copy(kept);
        content.setMotion(new Motion(
                motion.getX(),
                motion.getY(),
                motion.getZ(),
                motion.getQx(),
                motion.getQy(),
                motion.getQz(),
                motion.getQw(),
                motion.getVx(),
                motion.getVy(),
                motion.getVz()));
        content.setState(detach(kept.getState()));
        return content;
    }

    /** Its state, if that is large enough to be shared. */
    public @Nullable ByteBuffer sharedState() {
        return isShared(kept.getState()) ? kept.getState() : null;
    }

    /** Its own bytes, which the next save may overwrite, if they are the same as these. */
    public ByteBuffer ownIfEqual(ByteBuffer state) {
        return kept.getState().equals(state) ? kept.getState() : state;
    }

    public boolean differsOnlyInMotion(Entity content) {
        return Entities.areEqualButForMotion(kept, content);
    }

    public boolean hasMotion(Motion other) {
        return motion.equals(other);
    }

    public boolean isAt(Location location) {
        return kept.getLocation().equals(location);
    }

    /** Whether a pose is too far from the saved one, or turned too much. A NaN counts, so that it is reported. */
    public boolean isFarFrom(Pose pose, double metresSquared, double halfAngleCosine) {
        Motion m = motion;
        Vec3 p = pose.position();
        Quat q = pose.rotation();
        double dot = q.x() * m.getQx() + q.y() * m.getQy() + q.z() * m.getQz() + q.w() * m.getQw();
        double lengths =
                Math.sqrt(squared(q.x(), q.y(), q.z(), q.w()) * squared(m.getQx(), m.getQy(), m.getQz(), m.getQw()));
        return !(squared(p.x() - m.getX(), p.y() - m.getY(), p.z() - m.getZ(), 0) <= metresSquared
                && Math.abs(dot) >= halfAngleCosine * lengths);
    }

    void overwrite(Entity content) {
        ByteBuffer state = content.getState();
        int bytes = state.remaining();
        if (!isShared(state)
                && bytes == kept.getState().remaining()
                && Entities.areEqualButForStateAndMotion(kept, content)) {
            kept.getState().put(0, state, state.position(), bytes);
        } else {
            kept = own(content);
        }
        move(content.getMotion());
    }

    void move(Motion to) {
        motion.setX(to.getX());
        motion.setY(to.getY());
        motion.setZ(to.getZ());
        motion.setQx(to.getQx());
        motion.setQy(to.getQy());
        motion.setQz(to.getQz());
        motion.setQw(to.getQw());
        motion.setVx(to.getVx());
        motion.setVy(to.getVy());
        motion.setVz(to.getVz());
    }

    private Entity own(Entity content) {
        Entity own = Entities.copy(content);
        own.setMotion(motion);
        own.setState(detach(content.getState()));
        return own;
    }

    /** A state that no save overwrites. */
    public static ByteBuffer detach(ByteBuffer state) {
        return isShared(state) ? state : ByteBuffer.wrap(StateBlob.bytesOf(state));
    }

    private static boolean isShared(ByteBuffer state) {
        return state.remaining() > MAX_OVERWRITTEN_BYTES;
    }

    private static double squared(double x, double y, double z, double w) {
        return x * x + y * y + z * z + w * w;
    }
}
