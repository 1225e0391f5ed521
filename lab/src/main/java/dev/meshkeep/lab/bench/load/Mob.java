package dev.meshkeep.lab.bench.load;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import java.util.Map;
import java.util.SplittableRandom;

/** The entity of the benchmarks. Its state is random, so that nobody gains by compression. */
public final class Mob {
    private static final String FIELD = "Mob.Data";

    public static final EntityType<Mob> TYPE = declared().build();

    private static final int BLOB_OVERHEAD = blobOf(new byte[0]).length;

    private float x;
    private boolean uncaptured;
    private byte[] data = new byte[0];

    public static EntityType.Builder<Mob> declared() {
        return EntityType.inWorld("mob", Mob::new)
                .pose(Mob::pose, (mob, pose) -> mob.x = pose.position().x())
                .velocity(Mob::captureVelocity, (mob, velocity) -> {})
                .field(FIELD, Codecs.BYTES, mob -> mob.data, (mob, data) -> mob.data = data);
    }

    public static Mob random(int stateBytes, SplittableRandom random) {
        Mob mob = new Mob();
        mob.data = new byte[stateBytes - BLOB_OVERHEAD];
        random.nextBytes(mob.data);
        return mob;
    }

    /** Moves it, and changes its state too unless told not to. False if this will be saved with the change before. */
    public boolean change(boolean poseOnly) {
        x = (x + 1) % 64;
        if (!poseOnly) data[0]++;
        boolean isSaveOfItsOwn = !uncaptured;
        uncaptured = true;
        return isSaveOfItsOwn;
    }

    /** Changes a {@link #state} in place, as much as {@link #change} does a mob's. */
    public static byte[] changed(byte[] state) {
        state[state.length - 1]++;
        return state;
    }

    public boolean isCaptured() {
        return !uncaptured;
    }

    /** Every save reads the velocity, and nothing else does. */
    private Vec3 captureVelocity() {
        uncaptured = false;
        return Vec3.ZERO;
    }

    public Pose pose() {
        return new Pose(new Vec3(x, 0, 7), Pose.ORIGIN.rotation());
    }

    /** The state as a worker would save it. */
    public byte[] state() {
        return blobOf(data);
    }

    private static byte[] blobOf(byte[] data) {
        return StateBlob.of(Map.of(FIELD, Codecs.BYTES.encode(data)));
    }
}
