package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.layout.Layout;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entity that this incarnation holds. Once it is gone it is never used again, even if the same key returns. */
final class Tracked {
    /** Whether it may have to go to another worker. */
    enum Unsettled {
        NO,
        QUEUED,
        WAITING
    }

    static final Motion AT_REST = Entities.motion(Pose.ORIGIN, Vec3.ZERO);

    final String key;
    final int partition;
    final Object object;
    final Layout layout;

    /** 0 for a transient entity. */
    final long epoch;

    Location location;
    long sceneId;

    /** As its record has them, for a type that declares neither. */
    int typeId;

    boolean serverDriven;
    long group;
    boolean gone;

    boolean captureFailed;

    /** The game's object is in no state to be saved. */
    boolean spoilt;

    /** The last incarnation that it could not be handed to, so that this is logged once. */
    long refusedBy;

    Unsettled unsettled = Unsettled.NO;

    /** Stored entries that this build does not declare, with their stamp. */
    Map<String, byte[]> carried = Map.of();

    /** A request to release it counts only if it repeats this challenge, or a later one. See {@link KeyClaims}. */
    long challenge;

    long challengedNanos;

    /** The last claimant that was made to look at its newest state first. */
    long shownTo;

    /** Its last {@link Roster#rootOf root}, which holds while the roster's count of rearrangements is the same. */
    @Nullable
    Tracked root;

    long rootAsOf;

    /** What is saved of the pose and velocity where the type has no accessor for them. */
    Motion motion = AT_REST;

    /** What the store has or is about to get. Null until it is created. */
    @Nullable
    Entity lastSent;

    /** Its state, which every capture is compared with. */
    @Nullable
    ByteBuffer sentState;

    String sentName = "";

    /** Its pose. The sweep compares that of every entity twice a second, and should not have to fetch it from afar. */
    float sentX;

    float sentY;
    float sentZ;
    float sentQx;
    float sentQy;
    float sentQz;
    float sentQw;

    long lastSentNanos;
    long lastSequence;
    boolean dirty;

    /** While it is dirty: no mark since its last save was for more than its motion. */
    boolean onlyPoseIsDirty;

    /** Its place in the order of dirty marks while it stands in a queue, and otherwise 0. */
    long markNumber;

    long markedNanos;

    Tracked(String key, int partition, Object object, Layout layout, long epoch, Location location) {
        this.key = key;
        this.partition = partition;
        this.object = object;
        this.layout = layout;
        this.epoch = epoch;
        this.location = location;
    }

    void sent(Entity content) {
        Motion m = content.getMotion();
        lastSent = content;
        sentState = content.getState();
        sentName = content.getName();
        sentX = m.getX();
        sentY = m.getY();
        sentZ = m.getZ();
        sentQx = m.getQx();
        sentQy = m.getQy();
        sentQz = m.getQz();
        sentQw = m.getQw();
    }

    boolean isStored() {
        return epoch != 0;
    }

    boolean isPlayer() {
        return layout.lifetime() == Lifetime.BY_KEY;
    }

    boolean isScene() {
        return layout.lifetime() == Lifetime.SCENE;
    }

    boolean isAboard() {
        return !location.getCarrier().isEmpty();
    }
}
