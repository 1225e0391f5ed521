package dev.meshkeep.lab.simulation;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The entity types of one build of the simulated game. The second renames a field, with a new version, and adds one. */
record Build(
        int version,
        EntityType<Thing> crate,
        EntityType<Thing> ship,
        EntityType<Thing> player,
        EntityType<Thing> door,
        EntityType<Thing> spark) {
    static Build first(Supplier<Thing> factory) {
        return of(1, factory, type -> type.field("stamp", Codecs.LONG, Thing::stamp, Thing::setStamp));
    }

    /** @param downgrades whether it saves in the first build's form while that is in the mesh */
    static Build second(Supplier<Thing> factory, boolean downgrades) {
        return of(2, factory, type -> {
            if (downgrades) type.downgrade(1, state -> state.rename("changes", "stamp"));
            return type.field("changes", Codecs.LONG, Thing::stamp, Thing::setStamp)
                    .field("title", Codecs.STRING, thing -> "sir", (thing, title) -> {})
                    .version(2)
                    .upgrade(1, state -> state.rename("stamp", "changes"));
        });
    }

    EntityType<?>[] types() {
        return new EntityType<?>[] {crate, ship, player, door, spark};
    }

    private static Build of(int version, Supplier<Thing> factory, UnaryOperator<EntityType.Builder<Thing>> own) {
        Function<EntityType.Builder<Thing>, EntityType<Thing>> built =
                type -> Thing.saved(own.apply(type)).build();
        return new Build(
                version,
                built.apply(EntityType.inWorld("crate", factory)),
                built.apply(EntityType.<Thing>inWorld("ship", factory).carrier()),
                built.apply(EntityType.byKey("player", factory)),
                built.apply(EntityType.scene("door")),
                built.apply(EntityType.ephemeral("spark", factory)));
    }
}
