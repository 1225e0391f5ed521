package dev.meshkeep.worker.internal.placing;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.internal.containers.LeaseTable;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.containers.Strays;
import dev.meshkeep.worker.internal.log.Backlog;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.HeldEntity;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.internal.saving.Captures;
import dev.meshkeep.worker.internal.saving.Checkpoints;
import dev.meshkeep.worker.internal.saving.Saves;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;

/** Checks where the game wants an entity, and puts it there. */
public final class Placement {
    public static final Location NOWHERE = new Location("", "", "", "");

    private final Roster roster;
    private final Outbox outbox;
    private final Captures captures;
    private final Backlog backlog;
    private final Saves saves;
    private final Checkpoints checkpoints;
    private final LeaseTable leaseTable;
    private final Strays strays;
    private final Residents residents;
    private final Directory directory;
    private final TypeRegistry registry;

    public Placement(
            Roster roster,
            Outbox outbox,
            Captures captures,
            Backlog backlog,
            Saves saves,
            Checkpoints checkpoints,
            LeaseTable leaseTable,
            Strays strays,
            Residents residents,
            Directory directory,
            TypeRegistry registry) {
        this.roster = roster;
        this.outbox = outbox;
        this.captures = captures;
        this.backlog = backlog;
        this.saves = saves;
        this.checkpoints = checkpoints;
        this.leaseTable = leaseTable;
        this.strays = strays;
        this.residents = residents;
        this.directory = directory;
        this.registry = registry;
    }

    /** The location of a place, if an entity with this key and type may be there. */
    public Location resolve(Place place, String key, TypeDefinition definition, boolean stored) {
        if (place instanceof Place.InArea in) {
            LeasedContainer mine = leaseTable.find(in.area().id());
            return mine == null ? LeasedContainer.locationOf(in.area()) : mine.location;
        }
        if (place instanceof Place.InContainer in) {
            Lease lease = directory.lease(in.containerId());
            if (lease == null) {
                throw new IllegalArgumentException(
                        "the mesh has no container '%s'; add it to the world file, or pass its Area"
                                .formatted(in.containerId()));
            }
            return resolve(Place.in(Area.of(lease.getContainer())), key, definition, stored);
        }
        if (place instanceof Place.Aboard aboard) {
            return aboard(roster.require(aboard.carrier()), key, definition, stored);
        }
        if (stored && definition.lifetime() != Lifetime.BY_KEY) {
            throw new IllegalArgumentException(
                    "a %s comes back with its place, so it needs one".formatted(definition.name()));
        }
        return NOWHERE;
    }

    public <T> HeldEntity create(EntityType<T> type, T object, Place place) {
        String given = object instanceof RemoteGame.Named named ? named.givenName() : null;
        String key = given == null
                ? residents.generateKey(type.definition())
                : Limits.checkKey("key", type.name() + ":" + given);
        return create(type, object, place, key, 1);
    }

    /** The same under a key that is reserved at an epoch. */
    public <T> HeldEntity create(EntityType<T> type, T object, Place place, String key, long epoch) {
        TypeDefinition definition = registry.require(type.definition());
        if (definition.lifetime() == Lifetime.SCENE) {
            throw new IllegalArgumentException("a %s belongs to a scene; bind it instead".formatted(definition.name()));
        }
        roster.requireNew(object);

        boolean stored = definition.lifetime() != Lifetime.EPHEMERAL;
        return residents.newEntity(
                key,
                object,
                definition,
                stored ? epoch : 0,
                resolve(place, key, definition, stored),
                HeldEntity.Prefab.NONE);
    }

    /** Adds a new entity and creates its record. If it cannot be saved, nothing changes. */
    public void spawn(HeldEntity entity) {
        Entity content = captures.capture(entity);
        residents.track(entity);
        if (entity.isStored()) write(entity, content);
        strays.reconsiderIfAway(entity);
    }

    public void move(HeldEntity entity, Place place) {
        Location from = entity.location();
        Location to = resolve(place, entity.key, entity.definition, entity.isStored());
        boolean changesCarrier = entity.isStored() && !from.getCarrier().equals(to.getCarrier());
        if (changesCarrier) backlog.requireRoom();
        Entity content = captures.capture(entity);
        content.setLocation(to);
        relocate(entity, to);
        if (changesCarrier) {
            write(entity, content);
        } else {
            checkpoints.mark(entity);
        }
        strays.reconsiderIfAway(entity);
    }

    /** Moves an entity in the roster. Its riders follow it into another scope. */
    public void relocate(HeldEntity entity, Location to) {
        boolean changesScope = !entity.location().getScope().equals(to.getScope());
        roster.relocate(entity, to);
        if (!changesScope) return;
        roster.tree(entity).stream().skip(1).forEach(rider -> {
            roster.rescope(rider, to.getScope());
            checkpoints.mark(rider);
        });
    }

    /**
     * Saves an entity that has a new place. A crash may lose a plain write and keep a later atomic one. So boarding is
     * atomic, and so is a carrier's own place, or cargo could end in a cycle, or in a carrier that was never stored.
     */
    public void write(HeldEntity entity, Entity content) {
        write(entity, content, "");
    }

    public void write(HeldEntity entity, Entity content, String reason) {
        if (entity.isAboard() || entity.definition.isCarrier()) outbox.makeAtomic();
        saves.write(entity, content, reason, null);
    }

    private Location aboard(HeldEntity carrier, String key, TypeDefinition definition, boolean stored) {
        Location inside = new Location(carrier.location().getScope(), "", "", carrier.key);
        String problem = "";
        if (!carrier.definition.isCarrier()) {
            problem = "the type %s is not declared as a carrier()".formatted(carrier.definition.name());
        } else if (stored && !carrier.isStored()) {
            problem = "that carrier is transient, so its cargo could never be restored";
        } else if (definition.lifetime() == Lifetime.SCENE) {
            problem = "a scene object cannot travel";
        } else if (roster.isInside(inside, key)) {
            problem = "it would be inside itself";
        } else if (definition.isCarrier() && roster.rootOf(carrier).isAboard()) {
            problem = "that carrier is itself aboard one that is not on this worker";
        }
        if (!problem.isEmpty()) {
            throw new IllegalArgumentException("%s cannot board %s: %s".formatted(key, carrier.key, problem));
        }
        return inside;
    }
}
