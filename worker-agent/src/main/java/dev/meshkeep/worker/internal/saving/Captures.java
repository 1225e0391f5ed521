package dev.meshkeep.worker.internal.saving;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.Entities;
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
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.LastSave;
import dev.meshkeep.worker.type.Accessor;
import dev.meshkeep.worker.type.StateCodec;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeDefinition.Load;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a game's object into a record's content, and back. */
public final class Captures {
    private final StateBlob.Builder blob = new StateBlob.Builder();
    private final int maxStateBytes;
    private final SchemaCatalog catalog;
    private final Builds builds;

    public Captures(int maxStateBytes, SchemaCatalog catalog, Builds builds) {
        this.catalog = catalog;
        this.builds = builds;
        this.maxStateBytes = maxStateBytes;
    }

    /** The entity as it is now. Throws {@link IllegalArgumentException} if it cannot be stored. */
    public Entity capture(HeldEntity entity) {
        TypeDefinition definition = entity.definition;
        try {
            ByteBuffer state = stateOf(entity);
            Limits.checkStateSize(state.remaining(), maxStateBytes);
            return new Entity(
                    definition.name(),
                    entity.isScene()
                            ? Limits.MAX_TYPE_ID
                            : definition.id() == TypeDefinition.NO_ID ? entity.prefab.typeId() : definition.id(),
                    entity.prefab.sceneId(),
                    nameOf(entity),
                    definition.load() == Load.SERVER_DRIVEN || entity.prefab.serverDriven(),
                    entity.isPlayer(),
                    false,
                    false,
                    entity.location(),
                    motionOf(entity),
                    state);
        } catch (Throwable e) {
            Object why = e instanceof IllegalArgumentException ? e.getMessage() : e;
            throw new IllegalArgumentException("cannot save %s: %s".formatted(entity.key, why), e);
        }
    }

    private ByteBuffer stateOf(HeldEntity entity) {
        StateCodec definition = entity.definition.state();
        StateSchema form = builds.formOf(definition);
        if (form.version() < definition.schema().version()) {
            definition.write(entity.object, entity.carried(), blob);
            return ByteBuffer.wrap(definition.downgrade(blob.build(), catalog, form));
        }
        if (!(entity.object instanceof RemoteGame.Compact compact)
                || !entity.carried().isEmpty()) return encode(entity);
        ByteBuffer state = compact.state();
        if (state != null) return LastSave.detach(state);
        state = encode(entity);
        compact.keepOnly(entity.lastSave() == null ? state : entity.lastSave().ownIfEqual(state));
        return state;
    }

    private ByteBuffer encode(HeldEntity entity) {
        entity.definition.state().write(entity.object, entity.carried(), blob);
        ByteBuffer last = entity.lastSave() == null ? null : entity.lastSave().sharedState();
        return last != null && blob.isSameAs(last) ? last : ByteBuffer.wrap(blob.build());
    }

    public byte[] travelling(HeldEntity entity) {
        entity.definition.travelling().write(entity.object, Map.of(), blob);
        byte[] state = blob.build();
        Limits.checkStateSize(state.length, maxStateBytes);
        return state;
    }

    /** Its present motion, or the last saved one if the present one cannot be stored. */
    public static Motion usableMotion(HeldEntity entity) {
        Motion present = motionIfUsable(entity);
        if (present != null) return present;
        Entity last = entity.lastSent();
        return last == null ? entity.motion() : last.getMotion();
    }

    static @Nullable Motion motionIfUsable(HeldEntity entity) {
        try {
            return motionOf(entity);
        } catch (Throwable unusable) {
            return null;
        }
    }

    public void applyState(HeldEntity entity, Entity record) {
        String type = record.getTypeName().isEmpty() ? entity.definition.name() : record.getTypeName();
        entity.carry(
                entity.definition.state().read(StateBlob.bytesOf(record.getState()), type, catalog, entity.object));
        Accessor<String> name = entity.definition.displayName();
        if (name != null) name.set(entity.object, record.getName());
    }

    /** Sets only the fields that differ, so that the game's other collections stay the objects that they are. */
    public void applyDifference(HeldEntity entity, Entity from, Entity to) {
        if (from.getState().equals(to.getState())) return;
        entity.carry(entity.definition
                .state()
                .readChanges(
                        StateBlob.bytesOf(from.getState()), StateBlob.bytesOf(to.getState()), catalog, entity.object));
    }

    /** The same, and the motion if it differs, for an object that is no entity. */
    public void applyToCopy(HeldEntity entity, Entity from, Entity to, Object copy) {
        entity.definition
                .state()
                .readChanges(StateBlob.bytesOf(from.getState()), StateBlob.bytesOf(to.getState()), catalog, copy);
        if (!from.getMotion().equals(to.getMotion())) applyMotion(entity.definition, copy, to.getMotion());
    }

    public void applyTravelling(HeldEntity entity, ByteBuffer travelling) {
        entity.definition
                .travelling()
                .read(StateBlob.bytesOf(travelling), entity.definition.name(), catalog, entity.object);
    }

    public static void applyMotion(HeldEntity entity, Motion motion) {
        entity.keepMotion(motion);
        applyMotion(entity.definition, entity.object, motion);
    }

    public static void applyMotion(TypeDefinition definition, Object object, Motion motion) {
        Accessor<Pose> pose = definition.pose();
        Accessor<Vec3> velocity = definition.velocity();
        if (pose != null) pose.set(object, Entities.pose(motion));
        if (velocity != null) velocity.set(object, Entities.velocity(motion));
    }

    public static Whereabouts whereabouts(Location at) {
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

    private static Motion motionOf(HeldEntity entity) {
        Accessor<Pose> pose = entity.definition.pose();
        Accessor<Vec3> velocity = entity.definition.velocity();
        if (pose == null && velocity == null) return entity.motion();
        Motion motion = Entities.motion(
                pose == null ? Entities.pose(entity.motion()) : pose.get(entity.object),
                velocity == null ? Entities.velocity(entity.motion()) : velocity.get(entity.object));
        Limits.checkMotion(motion);
        return motion;
    }

    private static String nameOf(HeldEntity entity) {
        Accessor<String> name = entity.definition.displayName();
        if (name != null) return Limits.checkText("name", name.get(entity.object));
        return entity.name();
    }
}
