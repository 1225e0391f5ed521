package dev.meshkeep.lab.simulation;

import static dev.meshkeep.lab.simulation.Guarantee.MESSAGES_TAKE_EFFECT_ONCE;

import dev.meshkeep.state.Codec;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.worker.EntityType;
import dev.meshkeep.worker.Handling;
import dev.meshkeep.worker.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What the simulated game does with messages. Each thing keeps the serials that it has taken, and those negated that came back. */
record PostHandlers(World world, Post.Types types, Supplier<EntityType<Thing>> crate) {
    static final String TAKEN = "taken";
    static final Codec<List<Long>> SERIALS = Codecs.listOf(Codecs.LONG);

    EntityType.Builder<Thing> addTo(EntityType.Builder<Thing> type) {
        return type.field(TAKEN, SERIALS, thing -> thing.taken, (thing, taken) -> thing.taken = new ArrayList<>(taken))
                .on(types.parcel(), this::handle)
                .on(types.note(), this::handle)
                .answer(types.question(), (thing, post, tx) -> {
                    handle(thing, post, tx);
                    return post.serial();
                })
                .onReturned(types.parcel(), (thing, post, tx) -> {
                    world.meet(HardCase.MESSAGE_RETURNED);
                    take(thing, -post.serial(), post, tx);
                });
    }

    private void handle(Thing thing, Post post, Handling tx) {
        MESSAGES_TAKE_EFFECT_ONCE.require(
                world.mesh.broker().wallMs() >= post.dueMs(), "the timer %d was early", post.serial());
        if (post.dueMs() > 0) world.meet(HardCase.TIMER_FIRED);
        take(thing, post.serial(), post, tx);
        switch (post.deed()) {
            case KEEP -> {}
            case FORWARD -> forward(thing, List.of(), tx);
            case SPAWN -> {
                Thing made = world.newThing();
                made.items.addAll(thing.items);
                thing.items.clear();
                spawn(made, tx);
            }
            case VANISH -> {
                if (tx.key().startsWith("scene:")) return;
                forward(thing, List.copyOf(thing.taken), tx);
                world.store.messages.mayVanishWith(thing.taken);
                world.store.doom(tx.key(), thing.id);
                tx.destroy(thing);
            }
            case REFUSE -> tx.refuse("unwanted");
            case THROW -> Bug.strike(post.serial());
        }
    }

    /** Compaction can put a lease behind a worker's admission, so that a new one does not know the container yet. */
    private void spawn(Thing made, Handling tx) {
        try {
            tx.spawn(crate.get(), made, Place.in(world.any(World.CONTAINERS)));
        } catch (IllegalArgumentException e) {
            if (!String.valueOf(e.getMessage()).contains("has no container")) throw e;
            tx.refuse("its place is unknown here");
        }
    }

    private void take(Thing thing, long serial, Post post, Handling tx) {
        thing.items.addAll(post.items());
        thing.taken.add(serial);
        thing.stamp++;
        if (thing.fleeting) tx.refuse("it may lose its record");
        if (world.hasBug(10)) {
            if (world.hasBug(3)) thing.setterBugs = 1;
            Bug.strike(serial);
        }
    }

    private void forward(Thing thing, List<Long> lastWill, Handling tx) {
        Post post = new Post(world.newId(), thing.id, List.copyOf(thing.items), 0, Post.Deed.KEEP, lastWill, "");
        thing.items.clear();
        tx.send(world.anyRecipient(), types.parcel(), post);
    }
}
