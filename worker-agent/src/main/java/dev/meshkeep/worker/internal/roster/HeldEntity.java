package dev.meshkeep.worker.internal.roster;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.type.TypeDefinition;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entity that this incarnation holds. Once it is gone it is never used again, even if the same key returns. */
public final class HeldEntity {
    public static final Motion AT_REST = Entities.motion(Pose.ORIGIN, Vec3.ZERO);

    /** What its record says it is made from, which a type need not declare. */
    public record Prefab(int typeId, long sceneId, boolean serverDriven) {
        public static final Prefab NONE = new Prefab(0, 0, false);
    }

    public final String key;
    public final int partition;
    public final Object object;
    public final TypeDefinition definition;

    /** 0 for a transient entity. */
    public final long epoch;

    public final Prefab prefab;

    // Where it is. The roster alone sets these, since it indexes them.

    private Location location;
    private long group;
    private boolean gone;

    /** How many claims of several keys keep it here. */
    private int pins;

    // What the object has no place for.

    private Map<String, byte[]> carried = Map.of();
    private Motion motion = AT_REST;

    private String name = "";

    // Its last save.
    private @Nullable LastSave lastSave;
    private long lastSentNanos;
    private long firstSequence;
    private long lastSequence;

    // What has changed since.

    private boolean dirty;
    private boolean onlyPoseIsDirty;
    private long markNumber;
    private long markedNanos;

    public HeldEntity(
            String key,
            int partition,
            Object object,
            TypeDefinition definition,
            long epoch,
            Location location,
            Prefab prefab,
            long nowNanos) {
        this.key = key;
        this.partition = partition;
        this.object = object;
        this.definition = definition;
        this.epoch = epoch;
        this.location = location;
        this.prefab = prefab;
        this.lastSentNanos = nowNanos;
    }

    public boolean isStored() {
        return epoch != 0;
    }

    public boolean isPlayer() {
        return definition.lifetime() == Lifetime.BY_KEY;
    }

    public boolean isScene() {
        return definition.lifetime() == Lifetime.SCENE;
    }

    public boolean isAboard() {
        return !location.getCarrier().isEmpty();
    }

    public Location location() {
        return location;
    }

    public long group() {
        return group;
    }

    public boolean isGone() {
        return gone;
    }

    public boolean isPinned() {
        return pins > 0;
    }

    public void pin(int change) {
        pins += change;
    }

    void locateAt(Location other) {
        location = other;
    }

    void enterGroup(long other) {
        group = other;
    }

    void markGone() {
        gone = true;
    }

    /** Stored entries that this build does not declare, with their stamp. */
    public Map<String, byte[]> carried() {
        return carried;
    }

    public void carry(Map<String, byte[]> entries) {
        carried = entries;
    }

    /** What is saved of the pose and velocity where the type has no accessor for them. */
    public Motion motion() {
        return motion;
    }

    public void keepMotion(Motion other) {
        motion = other;
    }

    /** What is saved as its name where the type has no accessor for one. */
    public String name() {
        return name;
    }

    public void keepName(String other) {
        name = other;
    }

    /** Null until it is created. */
    public @Nullable LastSave lastSave() {
        return lastSave;
    }

    /** A copy of what the store has or is about to get. Null until it is created. */
    public @Nullable Entity lastSent() {
        return lastSave == null ? null : lastSave.content();
    }

    public long lastSequence() {
        return lastSequence;
    }

    /** That of its first save on this worker. */
    public long firstSequence() {
        return firstSequence;
    }

    public void storeHas(Entity content) {
        RemoteGame.Compact compact = object instanceof RemoteGame.Compact it ? it : null;
        ByteBuffer shared = compact == null ? null : compact.state();
        // Those may be the very bytes that are about to be overwritten.
        if (shared != null && !shared.equals(content.getState())) shared = LastSave.detach(shared);
        if (lastSave == null) lastSave = new LastSave(content);
        else lastSave.overwrite(content);
        if (compact != null && shared != null) compact.keepOnly(lastSave.ownIfEqual(shared));
        // Storing even the same reference would have the collector scan every saved entity in its next pause.
        if (!name.equals(content.getName())) name = content.getName();
    }

    /** Of a pose-only save, only the content's motion counts. */
    public void sent(Entity content, boolean poseOnly, long sequence, long nowNanos) {
        if (poseOnly) Objects.requireNonNull(lastSave).move(content.getMotion());
        else storeHas(content);
        if (firstSequence == 0) firstSequence = sequence;
        lastSequence = sequence;
        lastSentNanos = nowNanos;
        dirty = false;
    }

    public boolean isDirty() {
        return dirty;
    }

    /** While it is dirty: no mark since its last save was for more than its motion. */
    public boolean isOnlyPoseDirty() {
        return onlyPoseIsDirty;
    }

    public void markDirty(boolean poseOnly) {
        onlyPoseIsDirty = poseOnly && (!dirty || onlyPoseIsDirty);
        dirty = true;
    }

    public void markClean() {
        dirty = false;
    }

    /** Its place in the order of dirty marks while it stands in a queue, and otherwise 0. */
    public long markNumber() {
        return markNumber;
    }

    public long markedNanos() {
        return markedNanos;
    }

    public long nanosFromSaveToMark() {
        return markedNanos - lastSentNanos;
    }

    public void queued(long number, long nowNanos) {
        markNumber = number;
        markedNanos = nowNanos;
    }

    public void dequeued() {
        markNumber = 0;
    }
}
