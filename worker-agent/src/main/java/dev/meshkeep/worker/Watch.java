package dev.meshkeep.worker;

import dev.meshkeep.space.Area;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Read-only copies of stored entities that this worker does not hold. It loads nothing, and lasts until it is closed. */
public interface Watch extends AutoCloseable {
    /** Watches these instead. What is in both stays as it is. */
    void update(Watched watched);

    default void update(Collection<Area> areas) {
        update(Watched.areas(areas));
    }

    /** Whether it has all that was there at its last update. */
    boolean isReady();

    Optional<Seen> find(String key);

    List<Seen> all();

    /** The listener hears no more, not even of what goes with this call. */
    @Override
    void close();
}
