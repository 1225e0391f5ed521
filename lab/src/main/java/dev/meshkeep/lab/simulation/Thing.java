package dev.meshkeep.lab.simulation;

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
import java.util.TreeMap;

/** Every entity of the simulated game. */
final class Thing {
    private static final Codec<List<Integer>> ITEMS = Codecs.listOf(Codecs.INT);

    /** Tells apart the entities that have one key in turn. */
    long id;

    /** Rises with every change, so a stale state shows. */
    long stamp;

    /** Each exists once in the world, and moves only in atomic saves. */
    List<Integer> items = new ArrayList<>();

    /** The serials of the messages that it has taken. */
    List<Long> taken = new ArrayList<>();

    /** Only an operator changes it, by one each time. */
    int gifts;

    /** It may be transient or about to lose its record, so it gets no items and no promises. */
    boolean fleeting;

    int ballastBytes;

    Vec3 velocity = Vec3.ZERO;

    /** How many of the next calls of a getter, and of a setter, throw. */
    int getterBugs;

    int setterBugs;

    /** What a record says of a thing. */
    record Facts(long id, long stamp, List<Integer> items, int gifts) {
        static final Facts NONE = new Facts(0, 0, List.of(), 0);

        static Facts of(Entity entity) {
            if (entity.getWreck() || !entity.getState().hasRemaining()) return NONE;
            return of(StateBlob.parse(StateBlob.bytesOf(entity.getState())));
        }

        static Facts of(Map<String, byte[]> entries) {
            return new Facts(
                    Codecs.LONG.decode(requireNonNull(entries.get("id"))),
                    Codecs.LONG.decode(requireNonNull(entries.getOrDefault("stamp", entries.get("changes")))),
                    ITEMS.decode(requireNonNull(entries.get("items"))),
                    Codecs.INT.decode(requireNonNull(entries.get("gifts"))));
        }
    }

    Facts facts() {
        return new Facts(id, stamp, List.copyOf(items), gifts);
    }

    /** The state of a new, fleeting thing, as another program would write it. */
    static byte[] fleetingState(long id) {
        return StateBlob.of(new TreeMap<>(Map.of(
                "id",
                Codecs.LONG.encode(id),
                "stamp",
                Codecs.LONG.encode(0L),
                "items",
                ITEMS.encode(List.of()),
                "gifts",
                Codecs.INT.encode(0),
                "fleeting",
                Codecs.BOOLEAN.encode(true))));
    }

    long stamp() {
        if (getterBugs > 0) Bug.strike(getterBugs--);
        return stamp;
    }

    void setStamp(long saved) {
        if (setterBugs > 0) Bug.strike(id + setterBugs--);
        stamp = saved;
    }

    static EntityType.Builder<Thing> saved(EntityType.Builder<Thing> type) {
        return type.velocity(thing -> thing.velocity, (thing, velocity) -> thing.velocity = velocity)
                .field("id", Codecs.LONG, thing -> thing.id, (thing, id) -> thing.id = id)
                .field("items", ITEMS, thing -> thing.items, (thing, items) -> thing.items = new ArrayList<>(items))
                .field("gifts", Codecs.INT, thing -> thing.gifts, (thing, gifts) -> thing.gifts = gifts)
                .field("fleeting", Codecs.BOOLEAN, thing -> thing.fleeting, (thing, is) -> thing.fleeting = is)
                .customState(
                        "ballast",
                        (thing, out) -> out.writeRaw(new byte[thing.ballastBytes]),
                        (thing, in) -> thing.ballastBytes = in.readRaw(in.remaining()).length);
    }
}
