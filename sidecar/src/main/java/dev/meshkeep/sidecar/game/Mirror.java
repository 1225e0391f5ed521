package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.Content;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.RemoteGame;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What the core takes for a game's object: the last content that the game has sent of it. */
final class Mirror implements RemoteGame.Named, RemoteGame.Compact {
    /** What the game knows of it. */
    enum Standing {
        /** The game has yet to hear of it. */
        NEW,
        IN_GAME,
        /** The game may use it until it sees the recall. */
        RECALLED,
        /** The game has dropped its object, and the id is void. */
        GIVEN_UP
    }

    /** A content whose values are known to fit. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Checked(Content content, byte @Nullable [][] values) {}

    final GameType type;

    // One of the two is set: the values from a change until the core captures them, and then the core's own bytes.
    private byte @Nullable [][] values;
    private @Nullable ByteBuffer state;
    byte[][] travelling;
    Pose pose = Pose.ORIGIN;
    Vec3 velocity = Vec3.ZERO;
    String name = "";

    Standing standing = Standing.NEW;

    /** While it is new: the call whose object it stands for, or 0. */
    long id;

    /** Only until it is spawned. */
    @Nullable
    String givenName;

    /** The core has set its pose, and the game has not been told. */
    boolean isPoseNew;

    /** How many poses the game has been sent, and has not taken. Its own are stale until then. */
    int posesOnTheWay;

    /** The game's object keeps its pose when a record is loaded into it. */
    boolean keepsPose;

    /** What it counts for in the memory of its game. */
    int countedBytes;

    Mirror(GameType type) {
        this.type = type;
        values = type.state.absent();
        travelling = type.travelling.absent();
    }

    @Override
    public @Nullable String givenName() {
        return givenName;
    }

    @Override
    public @Nullable ByteBuffer state() {
        return state;
    }

    @Override
    public void keepOnly(ByteBuffer captured) {
        state = captured;
        values = null;
    }

    /** They may be changed. */
    byte[][] values() {
        if (values == null) values = type.state.valuesIn(requireNonNull(state));
        state = null;
        return values;
    }

    Checked check(Content content) {
        return new Checked(content, content.getValues().isEmpty() ? null : type.state.check(content.getValues()));
    }

    void take(Checked checked) {
        Content content = checked.content();
        if (checked.values() != null) {
            values = checked.values();
            state = null;
        }
        if (content.getName() != null && !content.getName().equals(name)) name = content.getName();
        if (posesOnTheWay == 0) takeMotion(content);
    }

    void takeMotion(Content content) {
        if (content.getPose() != null) pose = older(pose, Translation.read(content.getPose()));
        if (content.getVelocity() != null) velocity = older(velocity, Translation.read(content.getVelocity()));
    }

    /** An equal object that is new would only give the collector something to copy. */
    private static <T> T older(T present, T next) {
        return present.equals(next) ? present : next;
    }

    /** One that is no entity. */
    Mirror copy() {
        Mirror copy = new Mirror(type);
        copy.values = values().clone();
        return copy;
    }
}
