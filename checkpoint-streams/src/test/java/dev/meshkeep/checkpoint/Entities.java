package dev.meshkeep.checkpoint;

import dev.meshkeep.schemas.PoseRecords;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Save;
import java.nio.ByteBuffer;

/** Entities and edits for tests. */
public final class Entities {
    private Entities() {}

    public static Entity in(String container, byte[] state) {
        return at(new Location("", container, "", ""), state);
    }

    public static Entity at(Location location, byte[] state) {

        return new Entity(
                "crate", 7, 0L, "", false, false, false, false, location, motionAt(1), ByteBuffer.wrap(state));
    }

    public static Motion motionAt(float x) {
        return new Motion(x, 2f, 3f, 0f, 0f, 0f, 1f, 0f, 0f, 0f);
    }

    public static Save move(long epoch, float x) {
        return new Save(epoch, false, true, "", null, PoseRecords.blank(motionAt(x)));
    }

    /** An edit at the next epoch and any version. Null deletes. */
    public static Edit edit(Entity entity) {
        return new Edit(entity, -1L, -1L, false, false, 0L, 0L, "test", "", 0L);
    }

    public static Save create(Entity entity) {
        return new Save(1L, true, false, "", null, entity);
    }

    public static Save save(long epoch, Entity entity) {
        return new Save(epoch, false, false, "", null, entity);
    }
}
