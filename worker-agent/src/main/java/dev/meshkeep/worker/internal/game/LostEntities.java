package dev.meshkeep.worker.internal.game;

import dev.meshkeep.worker.Departure;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The game's objects that left without its asking, for as long as it keeps them. */
final class LostEntities {
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object object, @Nullable ReferenceQueue<Object> queue) {
            super(object, queue);
            hash = System.identityHashCode(object);
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // Entities are told apart by identity.
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key key && get() != null && key.get() == get());
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final Map<Reference<?>, Departure> departures = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    void left(Object object, Departure departure) {
        for (Reference<?> gone; (gone = collected.poll()) != null; ) departures.remove(gone);
        switch (departure.kind()) {
            case RELEASED, DESTROYED -> departures.remove(new Key(object, null));
            default -> departures.put(new Key(object, collected), departure);
        }
    }

    @Nullable
    Departure find(Object object) {
        return departures.get(new Key(object, null));
    }
}
