package dev.meshkeep.worker.internal.watching;

import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.space.Pose;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.state.StateException;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Holder;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.Whereabouts;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.util.Optional;
import java.util.function.Supplier;

/** A copy as the game sees it. */
record SeenCopy(Copy copy, TypeRegistry registry, Directory directory) implements Seen {
    @Override
    public Optional<Holder> holder() {
        return directory.holder(copy.holder());
    }

    @Override
    public String key() {
        return copy.key();
    }

    @Override
    public String typeName() {
        return copy.entity().getTypeName();
    }

    @Override
    public long version() {
        return copy.version();
    }

    @Override
    public Whereabouts place() {
        return Captures.whereabouts(copy.entity().getLocation());
    }

    @Override
    public Pose pose() {
        return Entities.pose(copy.entity().getMotion());
    }

    @Override
    public Vec3 velocity() {
        return Entities.velocity(copy.entity().getMotion());
    }

    @Override
    public boolean is(EntityType<?> type) {
        return registry.find(copy.entity())
                .filter(own -> own.name().equals(type.name()))
                .isPresent();
    }

    @Override
    @SuppressWarnings("unchecked") // The type's own factory makes it.
    public <T> T as(EntityType<T> type) {
        TypeDefinition definition = type.definition();
        if (!is(type))
            throw new IllegalArgumentException("%s is a %s, not a %s".formatted(key(), typeName(), type.name()));
        if (definition.factory() == null)
            throw new IllegalArgumentException(
                    key() + " is a scene object, which only its scene can make; use saved()");
        Object object = definition.factory().get();
        String stored = typeName().isEmpty() ? definition.name() : typeName();
        readable(() -> definition
                .state()
                .read(StateBlob.bytesOf(copy.entity().getState()), stored, directory.catalog, object));
        Captures.applyMotion(definition, object, copy.entity().getMotion());
        return (T) object;
    }

    @Override
    public SavedEntity saved() {
        return readable(() -> Captures.view(key(), copy.entity(), directory.catalog));
    }

    @Override
    public String toString() {
        return "%s at version %d".formatted(key(), version());
    }

    private <T> T readable(Supplier<T> read) {
        try {
            return read.get();
        } catch (StateException e) {
            throw new MeshException(
                    MeshException.Kind.UNREADABLE, "cannot read %s: %s".formatted(key(), e.getMessage()), e);
        }
    }
}
