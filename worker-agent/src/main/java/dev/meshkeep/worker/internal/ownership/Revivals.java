package dev.meshkeep.worker.internal.ownership;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.internal.placing.Placement;
import dev.meshkeep.worker.internal.placing.Residents;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import org.jspecify.annotations.Nullable;

/** Makes held entities of records. Whatever it throws, the roster is as it was. */
public final class Revivals {
    private final Roster roster;
    private final Captures captures;
    private final Saves saves;
    private final Residents residents;
    private final Placement placement;
    private final SchemaCatalog catalog;
    private final TypeRegistry registry;

    public Revivals(
            Roster roster,
            Captures captures,
            Saves saves,
            Residents residents,
            Placement placement,
            SchemaCatalog catalog,
            TypeRegistry registry) {
        this.roster = roster;
        this.captures = captures;
        this.saves = saves;
        this.residents = residents;
        this.placement = placement;
        this.catalog = catalog;
        this.registry = registry;
    }

    /** For a record that nobody here has asked for by key. */
    HeldEntity revive(Grant grant, Entity record) {
        TypeDefinition definition = registry.of(record);
        if (definition.lifetime() == Lifetime.SCENE) throw neverRestored(definition);
        requireStorable(definition, grant);
        Object object = requireNonNull(definition.factory()).get();
        roster.requireNew(object);
        HeldEntity entity = load(grant, record, definition, object, locationOf(grant, record), record.getSceneId());
        Captures.applyMotion(entity, record.getMotion());
        residents.track(entity);
        return savedIfMoved(entity, grant, record);
    }

    HeldEntity revive(Grant grant, Entity record, KeyRequest request) {
        TypeDefinition definition = definitionFor(grant, record, request);
        Object object = request.onto() != null
                ? request.onto()
                : requireNonNull(definition.factory()).get();
        HeldEntity pawn = pawnOf(request, object);
        Location location;
        if (request.place() != null) {
            location = placement.resolve(request.place(), grant.getKey(), definition, true);
        } else {
            location = request.keepPose() && pawn != null ? pawn.location() : locationOf(grant, record);
        }
        HeldEntity entity = load(
                grant,
                record,
                definition,
                object,
                location,
                request.sceneId() == 0 ? record.getSceneId() : request.sceneId());
        if (!request.keepPose()) Captures.applyMotion(entity, record.getMotion());
        replace(pawn, entity);
        return savedIfMoved(entity, grant, record);
    }

    /** Creates the entity of a key that is reserved for this incarnation. */
    public HeldEntity create(String key, long epoch, KeyRequest request, Object object) {
        HeldEntity pawn = pawnOf(request, object);
        Location location = pawn != null
                ? pawn.location()
                : placement.resolve(request.placeIfNew(), key, request.definition(), true);
        HeldEntity entity = residents.newEntity(
                key, object, request.definition(), epoch, location, new HeldEntity.Prefab(0, request.sceneId(), false));
        Entity content = captures.capture(entity);
        replace(pawn, entity);
        placement.write(entity, content);
        return entity;
    }

    /** Throws unless this build could answer a claim with a record. */
    void checkUsable(Grant held, KeyRequest request) {
        Entity record = held.getEntity();
        if (record.getWreck()) return;
        definitionFor(held, record, request)
                .state()
                .checkReadable(StateBlob.bytesOf(record.getState()), record.getTypeName(), catalog);
    }

    private HeldEntity load(
            Grant grant, Entity record, TypeDefinition definition, Object object, Location location, long sceneId) {
        HeldEntity.Prefab prefab = new HeldEntity.Prefab(record.getTypeId(), sceneId, record.getServerDriven());
        HeldEntity entity = residents.newEntity(grant.getKey(), object, definition, grant.getEpoch(), location, prefab);
        if (entity.isStored()) entity.storeHas(grant.getEntity());
        captures.applyState(entity, record);
        return entity;
    }

    private HeldEntity savedIfMoved(HeldEntity entity, Grant grant, Entity record) {
        if (entity.isStored()
                && (record.getStowed()
                        || !entity.location().equals(grant.getEntity().getLocation()))) {
            placement.write(entity, requireNonNull(saves.captureOrLastGood(entity)));
        }
        return entity;
    }

    private Location locationOf(Grant grant, Entity record) {
        if (roster.isInside(record.getLocation(), grant.getKey())) {
            throw new IllegalArgumentException("its record says that it is aboard its own cargo");
        }
        return record.getLocation();
    }

    private TypeDefinition definitionFor(Grant grant, Entity record, KeyRequest request) {
        if (request.sceneId() != 0 && request.sceneId() == record.getSceneId()) return request.definition();
        TypeDefinition definition = registry.of(record);
        if (!definition.name().equals(request.definition().name())) {
            throw new IllegalArgumentException("it is a %s, not a %s"
                    .formatted(definition.name(), request.definition().name()));
        }
        requireStorable(definition, grant);
        return definition;
    }

    private static void requireStorable(TypeDefinition definition, Grant grant) {
        if (definition.lifetime() == Lifetime.EPHEMERAL && grant.getEpoch() != 0) throw neverRestored(definition);
    }

    private static IllegalArgumentException neverRestored(TypeDefinition definition) {
        return new IllegalArgumentException("this build never restores a " + definition.name());
    }

    /** The entity that an object was before its claim, if it was one. */
    private @Nullable HeldEntity pawnOf(KeyRequest request, Object object) {
        if (request.ontoSpawned() == null) roster.requireNew(object);
        return request.ontoSpawned();
    }

    private void replace(@Nullable HeldEntity pawn, HeldEntity entity) {
        if (pawn == null) {
            residents.track(entity);
        } else {
            residents.rekey(pawn, entity);
        }
    }
}
