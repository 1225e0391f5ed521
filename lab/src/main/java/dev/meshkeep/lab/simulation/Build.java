package dev.meshkeep.lab.simulation;

import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import java.time.Duration;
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
        EntityType<Thing> spark,
        EntityType<Thing> bank,
        Post.Types messages) {
    static Build first(World world) {
        return of(1, world, type -> type.field("stamp", Codecs.LONG, Thing::stamp, Thing::setStamp));
    }

    /** If the world downgrades, it saves in the first build's form while that is in the mesh. */
    static Build second(World world) {
        return of(2, world, type -> {
            if (world.downgrades) type.downgrade(1, state -> state.rename("changes", "stamp"));
            return type.field("changes", Codecs.LONG, Thing::stamp, Thing::setStamp)
                    .field("title", Codecs.STRING, thing -> "sir", (thing, title) -> {})
                    .version(2)
                    .upgrade(1, state -> state.rename("stamp", "changes"));
        });
    }

    EntityType<?>[] types() {
        return new EntityType<?>[] {crate, ship, player, door, spark, bank};
    }

    private static Build of(int version, World world, UnaryOperator<EntityType.Builder<Thing>> own) {
        Supplier<Thing> factory = world::blankThing;
        Post.Types messages = Post.Types.of(version);
        PostHandlers handlers =
                new PostHandlers(world, messages, () -> (version == 1 ? world.firstBuild : world.secondBuild).crate());
        Function<EntityType.Builder<Thing>, EntityType<Thing>> built =
                type -> Thing.saved(own.apply(world.messages ? handlers.addTo(type) : type))
                        .build();
        return new Build(
                version,
                built.apply(EntityType.inWorld("crate", factory)),
                built.apply(EntityType.<Thing>inWorld("ship", factory).carrier()),
                built.apply(EntityType.byKey("player", factory)),
                built.apply(EntityType.scene("door")),
                Thing.saved(own.apply(EntityType.ephemeral("spark", factory))).build(),
                built.apply(
                        world.messages
                                ? EntityType.onDemand("bank", world::newBank).idleAfter(Duration.ofMillis(700))
                                : EntityType.byKey("bank", factory)),
                messages);
    }
}
