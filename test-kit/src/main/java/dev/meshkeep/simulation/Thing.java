package dev.meshkeep.simulation;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.space.Vec3;
import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.EntityType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Every entity of the simulated game. */
final class Thing {
    private static final Codec<List<Integer>> ITEMS = Codecs.listOf(Codecs.INT);

    static final EntityType<Thing> CRATE = saved(EntityType.inWorld("crate", Thing::new));
    static final EntityType<Thing> SHIP =
            saved(EntityType.<Thing>inWorld("ship", Thing::new).carrier());
    static final EntityType<Thing> PLAYER = saved(EntityType.byKey("player", Thing::new));
    static final EntityType<Thing> DOOR = saved(EntityType.scene("door"));
    static final EntityType<Thing> SPARK = saved(EntityType.ephemeral("spark", Thing::new));

    /** Tells apart the entities that have one key in turn. */
    long id;

    /** Rises with every change, so a stale state shows. */
    long stamp;

    /** Each exists once in the world, and moves only in atomic saves. */
    List<Integer> items = new ArrayList<>();

    /** It may be transient or about to lose its record, so it gets no items and no promises. */
    boolean fleeting;

    int ballastBytes;

    Vec3 velocity = Vec3.ZERO;

    /** What a record says of a thing. */
    record Facts(long id, long stamp, List<Integer> items) {
        static final Facts NONE = new Facts(0, 0, List.of());

        static Facts of(Entity entity) {
            if (!entity.getState().hasRemaining()) return NONE;
            return of(StateBlob.parse(StateBlob.bytesOf(entity.getState())));
        }

        static Facts of(Map<String, byte[]> entries) {
            return new Facts(
                    Codecs.LONG.decode(requireNonNull(entries.get("id"))),
                    Codecs.LONG.decode(requireNonNull(entries.get("stamp"))),
                    ITEMS.decode(requireNonNull(entries.get("items"))));
        }
    }

    Facts facts() {
        return new Facts(id, stamp, List.copyOf(items));
    }

    private static EntityType<Thing> saved(EntityType.Builder<Thing> type) {
        return type.velocity(thing -> thing.velocity, (thing, velocity) -> thing.velocity = velocity)
                .field("id", Codecs.LONG, thing -> thing.id, (thing, id) -> thing.id = id)
                .field("stamp", Codecs.LONG, thing -> thing.stamp, (thing, stamp) -> thing.stamp = stamp)
                .field("items", ITEMS, thing -> thing.items, (thing, items) -> thing.items = new ArrayList<>(items))
                .field("fleeting", Codecs.BOOLEAN, thing -> thing.fleeting, (thing, is) -> thing.fleeting = is)
                .customState(
                        "ballast",
                        (thing, out) -> out.writeRaw(new byte[thing.ballastBytes]),
                        (thing, in) -> thing.ballastBytes = in.readRaw(in.remaining()).length)
                .build();
    }
}
