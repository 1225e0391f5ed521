package dev.meshkeep.worker;

import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import java.util.Optional;

/** One version of a watched entity. It never changes. Its state is read only if it is asked for. */
public interface Seen {
    String key();

    String typeName();

    /** Rises with each save. */
    long version();

    Whereabouts place();

    Pose pose();

    Vec3 velocity();

    /** The worker that holds it, if one does. */
    Optional<Holder> holder();

    boolean is(EntityType<?> type);

    /**
     * A new object with its fields and pose. Nothing that is done to it is saved.
     *
     * @throws MeshException of the kind {@code UNREADABLE} if this build cannot read the state
     * @throws IllegalArgumentException if it has another type, or is a scene object, for which there is {@link #saved}
     */
    <T> T as(EntityType<T> type);

    /** Its fields by name, which needs no type. */
    SavedEntity saved();
}
