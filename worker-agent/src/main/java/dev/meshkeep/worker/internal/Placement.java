package dev.meshkeep.worker.internal;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Lease;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.space.Area;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Place;
import dev.meshkeep.worker.layout.Layout;

/** Checks where the game wants an entity, and puts it there. */
final class Placement {
    static final Location NOWHERE = new Location("", "", "", "");

    private final Life life;

    Placement(Life life) {
        this.life = life;
    }

    static Location locationOf(Area area) {
        return new Location(area.scope(), area.id(), area.part(), "");
    }

    /** The location of a place, if an entity with this key and type may be there. */
    Location resolve(Place place, String key, Layout layout, boolean stored) {
        if (place instanceof Place.InArea in) {
            LeasedContainer mine = life.leases.find(in.area().id());
            return mine == null ? locationOf(in.area()) : mine.location;
        }
        if (place instanceof Place.InContainer in) {
            Lease lease = life.directory.lease(in.containerId());
            if (lease == null) {
                throw new IllegalArgumentException(
                        "the mesh has no container '%s'; add it to the world file, or pass its Area"
                                .formatted(in.containerId()));
            }
            return resolve(Place.in(Area.of(lease.getContainer())), key, layout, stored);
        }
        if (place instanceof Place.Aboard aboard) {
            return aboard(life.roster.require(aboard.carrier()), key, layout, stored);
        }
        if (stored && layout.lifetime() != Lifetime.BY_KEY) {
            throw new IllegalArgumentException(
                    "a %s comes back with its place, so it needs one".formatted(layout.name()));
        }
        return NOWHERE;
    }

    <T> Tracked create(EntityType<T> type, T object, Place place) {
        Layout layout = life.settings.layouts().require(type.layout());
        if (layout.lifetime() == Lifetime.SCENE) {
            throw new IllegalArgumentException("a %s belongs to a scene; bind it instead".formatted(layout.name()));
        }
        life.roster.requireNew(object);
        String key = life.generateKey(layout);
        boolean stored = layout.lifetime() != Lifetime.EPHEMERAL;
        return life.newTracked(key, object, layout, stored ? 1 : 0, resolve(place, key, layout, stored));
    }

    /** Adds a new entity and creates its record. If it cannot be saved, nothing changes. */
    void spawn(Tracked entity) {
        Entity content = life.captures.capture(entity);
        life.track(entity);
        if (entity.isStored()) write(entity, content);
    }

    void move(Tracked entity, Place place) {
        Location from = entity.location;
        Location to = resolve(place, entity.key, entity.layout, entity.isStored());
        boolean changesCarrier = entity.isStored() && !from.getCarrier().equals(to.getCarrier());
        if (changesCarrier) life.requireRoom();
        Entity content = life.captures.capture(entity);
        content.setLocation(to);
        relocate(entity, to);
        if (changesCarrier) {
            write(entity, content);
        } else {
            life.checkpoints.mark(entity);
        }
        life.departures.reconsiderIfAway(entity);
    }

    /** Moves an entity in the roster. Its riders follow it into another scope. */
    void relocate(Tracked entity, Location to) {
        boolean changesScope = !entity.location.getScope().equals(to.getScope());
        life.roster.relocate(entity, to);
        if (!changesScope) return;
        life.roster.tree(entity).stream().skip(1).forEach(rider -> {
            rider.location = new Location(to.getScope(), "", "", rider.location.getCarrier());
            life.checkpoints.mark(rider);
        });
    }

    /**
     * Saves an entity that has a new place. Boarding goes in a transaction, which lands only after every earlier write
     * and never beside a fence. Otherwise a crash could leave cargo in a cycle, or in a carrier that was never stored.
     */
    void write(Tracked entity, Entity content) {
        write(entity, content, "");
    }

    void write(Tracked entity, Entity content, String reason) {
        if (entity.isAboard()) life.outbox.makeAtomic();
        life.saves.write(entity, content, reason, null);
    }

    private Location aboard(Tracked carrier, String key, Layout layout, boolean stored) {
        Location inside = new Location(carrier.location.getScope(), "", "", carrier.key);
        String problem = "";
        if (!carrier.layout.isCarrier()) {
            problem = "the type %s is not declared as a carrier()".formatted(carrier.layout.name());
        } else if (stored && !carrier.isStored()) {
            problem = "that carrier is transient, so its cargo could never be restored";
        } else if (layout.lifetime() == Lifetime.SCENE) {
            problem = "a scene object cannot travel";
        } else if (life.roster.isInside(inside, key)) {
            problem = "it would be inside itself";
        } else if (layout.isCarrier() && life.roster.rootOf(carrier).isAboard()) {
            problem = "that carrier is itself aboard one that is not on this worker";
        }
        if (!problem.isEmpty()) {
            throw new IllegalArgumentException("%s cannot board %s: %s".formatted(key, carrier.key, problem));
        }
        return inside;
    }
}
