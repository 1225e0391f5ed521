package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.Entities;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateSchema;
import dev.meshkeep.state.StoredState;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.layout.Accessor;
import dev.meshkeep.worker.layout.Layout;
import dev.meshkeep.worker.layout.Layout.Load;
import dev.meshkeep.worker.layout.StateLayout;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a game's object into a record's content, and back. */
public final class Captures {
    private final StateBlob.Builder blob = new StateBlob.Builder();
    private final int maxStateBytes;
    private final SchemaCatalog catalog;
    private final Builds builds;

    Captures(int maxStateBytes, SchemaCatalog catalog, Builds builds) {
        this.catalog = catalog;
        this.builds = builds;
        this.maxStateBytes = maxStateBytes;
    }

    /** The entity as it is now. Throws {@link IllegalArgumentException} if it cannot be stored. */
    Entity capture(Tracked entity) {
        Layout layout = entity.layout;
        try {
            ByteBuffer state = stateOf(entity);
            Limits.checkStateSize(state.remaining(), maxStateBytes);
            return new Entity(
                    layout.name(),
                    entity.isScene() ? Limits.MAX_TYPE_ID : layout.id() == Layout.NO_ID ? entity.typeId : layout.id(),
                    entity.sceneId,
                    nameOf(entity),
                    layout.load() == Load.SERVER_DRIVEN || entity.serverDriven,
                    entity.isPlayer(),
                    false,
                    false,
                    entity.location,
                    motionOf(entity),
                    state);
        } catch (Throwable e) {
            Object why = e instanceof IllegalArgumentException ? e.getMessage() : e;
            throw new IllegalArgumentException("cannot save %s: %s".formatted(entity.key, why), e);
        }
    }

    private ByteBuffer stateOf(Tracked entity) {
        StateLayout layout = entity.layout.state();
        layout.write(entity.object, entity.carried, blob);
        StateSchema form = builds.formOf(layout);
        ByteBuffer last = entity.sentState;
        if (form.version() < layout.schema().version())
            return ByteBuffer.wrap(layout.downgrade(blob.build(), catalog, form));
        return last != null && blob.isSameAs(last) ? last : ByteBuffer.wrap(blob.build());
    }

    byte[] travelling(Tracked entity) {
        entity.layout.travelling().write(entity.object, Map.of(), blob);
        byte[] state = blob.build();
        Limits.checkStateSize(state.length, maxStateBytes);
        return state;
    }

    /** Its present motion, or the last saved one if the present one cannot be stored. */
    static Motion usableMotion(Tracked entity) {
        return Objects.requireNonNullElse(
                motionIfUsable(entity), entity.lastSent == null ? entity.motion : entity.lastSent.getMotion());
    }

    static @Nullable Motion motionIfUsable(Tracked entity) {
        try {
            return motionOf(entity);
        } catch (Throwable unusable) {
            return null;
        }
    }

    void applyState(Tracked entity, Entity record) {
        String type = record.getTypeName().isEmpty() ? entity.layout.name() : record.getTypeName();
        entity.carried = entity.layout.state().read(StateBlob.bytesOf(record.getState()), type, catalog, entity.object);
    }

    /** Sets only the fields that differ, so that the game's other collections stay the objects that they are. */
    void applyDifference(Tracked entity, Entity from, Entity to) {
        if (from.getState().equals(to.getState())) return;
        entity.carried = entity.layout
                .state()
                .readChanges(
                        StateBlob.bytesOf(from.getState()), StateBlob.bytesOf(to.getState()), catalog, entity.object);
    }

    void applyTravelling(Tracked entity, ByteBuffer travelling) {
        entity.layout.travelling().read(StateBlob.bytesOf(travelling), entity.layout.name(), catalog, entity.object);
    }

    static void applyMotion(Tracked entity, Motion motion) {
        Accessor<Pose> pose = entity.layout.pose();
        Accessor<Vec3> velocity = entity.layout.velocity();
        entity.motion = motion;
        if (pose != null) pose.set(entity.object, Entities.pose(motion));
        if (velocity != null) velocity.set(entity.object, Entities.velocity(motion));
    }

    static Whereabouts whereabouts(Location at) {
        return new Whereabouts(at.getScope(), at.getContainer(), at.getPart(), at.getCarrier());
    }

    public static SavedEntity view(String key, Entity record, SchemaCatalog catalog) {
        StoredState state = StoredState.parse(StateBlob.bytesOf(record.getState()), record.getTypeName(), catalog);
        if (state.version() > 1) {
            state.values().put(StateBlob.VERSION_ENTRY, StoredValue.unlabelled(Codecs.INT.encode(state.version())));
        }
        return new SavedEntity(
                key,
                record.getTypeName(),
                whereabouts(record.getLocation()),
                Entities.pose(record.getMotion()),
                Entities.velocity(record.getMotion()),
                state.values());
    }

    private static Motion motionOf(Tracked entity) {
        Accessor<Pose> pose = entity.layout.pose();
        Accessor<Vec3> velocity = entity.layout.velocity();
        if (pose == null && velocity == null) return entity.motion;
        Motion motion = Entities.motion(
                pose == null ? Entities.pose(entity.motion) : pose.get(entity.object),
                velocity == null ? Entities.velocity(entity.motion) : velocity.get(entity.object));
        Limits.checkMotion(motion);
        return motion;
    }

    private static String nameOf(Tracked entity) {
        Accessor<String> name = entity.layout.displayName();
        if (name != null) return Limits.checkText("name", name.get(entity.object));
        return entity.sentName;
    }
}
