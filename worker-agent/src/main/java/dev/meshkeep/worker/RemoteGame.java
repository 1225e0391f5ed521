package dev.meshkeep.worker;

import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.worker.type.Handlers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A game in another process, of whose objects the core has only copies. Wherever the core would let go of an object or change it
 * unasked, it asks here first. The defaults are those of a game in this process. For the sidecar, and not for games.
 *
 * <p>A question that is answered with false is asked again by its {@code retry}, on the worker's thread and between two polls.
 */
public interface RemoteGame {
    /** A game in this process. */
    RemoteGame NONE = new RemoteGame() {};

    /** What the core does only for such a game. */
    interface Core {
        /** Sets an entity aside unsaved, as if {@code onArrive} had thrown. */
        void reject(Object entity, String why);

        /** Lets go of an entity with a last save, so that it comes back with its place. */
        void unload(Object entity);

        /** Keeps a container from being ready until the returned action has run. */
        Runnable delayReady(Container container);

        /** Ends a reservation, which does not end by itself. */
        void end(ReservedKey key);

        /** Completes once all that has been written is stored. Unlike a flush, it saves nothing. */
        Pending<Saved> written();

        /** About what the watches' copies take of the heap. */
        long watchedBytes();
    }

    /** An object to be spawned, or the body of a timer, whose name the game had to know before the core saw it. */
    interface Named {
        /** What follows the type's name in the key, or the message's id. Null leaves it to the core. */
        @Nullable
        String givenName();
    }

    /** An object that can do with the core's bytes of its state, so that the process has them only once. */
    interface Compact {
        /** What it was last given, or null if it has changed since. */
        @Nullable
        ByteBuffer state();

        /** These bytes hold its fields, and nothing that it lacks. It must not change them, or pass them on. */
        void keepOnly(ByteBuffer state);
    }

    /** A message, with its body as its type has read it. */
    record Offer(StoredMessage stored, Object body) {}

    /** Takes what the handlers of some offers did. */
    @FunctionalInterface
    interface Outcomes {
        /** Runs code for the first offers, in place of their handlers, until one throws. Returns how many did not. */
        int accept(List<Handlers.Code> code);
    }

    default boolean isRemote() {
        return false;
    }

    default void attach(Core core) {}

    /** The incarnation that the game had through an earlier core, or 0. */
    default long predecessor() {
        return 0;
    }

    default void admitted(long incarnation, int maxStateBytes) {}

    /** Whether the game has stopped using all of these, so that their copies are final. */
    default boolean hasGivenUp(
            Supplier<List<Object>> entities, Departure.Kind why, Optional<Holder> next, Runnable retry) {
        return true;
    }

    /**
     * Whether the game has made an operator's change to its own object.
     *
     * @param change makes it to a copy
     * @param decline tells the operator that it had no effect, in place of a retry
     */
    default boolean hasEdited(
            Object entity, PatchWanted wanted, Consumer<Object> change, Runnable retry, Consumer<Declined> decline) {
        return true;
    }

    /** Whether a seeder knows what it is to spawn. */
    default boolean isPrepared(Consumer<Container.Seeder> seeder, Runnable retry) {
        return true;
    }

    /** Whether an entity can be {@linkplain #deliver given messages} now. */
    default boolean takesMail(Object entity) {
        return true;
    }

    /** Has the game run its handlers. The outcomes come once, and before any copy that holds their effects. */
    default void deliver(Object entity, List<Offer> offers, Outcomes outcomes) {
        throw new UnsupportedOperationException("the core itself runs the handlers of a game in this process");
    }
}
